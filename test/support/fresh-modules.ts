import { vi } from 'vitest';

// Files that share a process share only its libraries: each gets our own modules anew, with their state and hooks.
vi.resetModules();
