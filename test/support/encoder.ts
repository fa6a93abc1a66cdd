/** A folder that the starter's recipe has exported. It takes Python to make one, so only CI insists on it. */
export const encoderFolder = process.env.FACTSTREAM_TEST_ENCODER ?? '';

if (!encoderFolder && process.env.CI === 'true')
  throw new Error('CI tests the encoder, but FACTSTREAM_TEST_ENCODER is not set');
