export type Logger = Record<'debug' | 'info' | 'warn' | 'error', (message: string) => void>;
