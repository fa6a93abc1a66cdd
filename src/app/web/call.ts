import { z } from 'zod';

/** A route of the API: the shape of its request, and what answers it. */
export const call = <Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  answer: (input: z.infer<z.ZodObject<Shape>>) => Promise<Result>,
): { input: z.ZodObject<Shape>; answer: typeof answer } => ({ input: z.object(shape), answer });
