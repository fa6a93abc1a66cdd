export type Logger = Record<'debug' | 'info' | 'warn' | 'error', (message: string) => void>;

const ignore = (): void => undefined;

export const SILENT: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
