/** On a machine with much memory, V8 would let a heap grow to four times what is live before it collects. */
export const HEAP_GROWTH = '--heap-growing-percent=70';
