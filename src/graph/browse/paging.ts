/** Which part of a long list an answer holds. */
export interface Paging {
  /** Counts from 1. */
  page: number;
  size: number;
  /** Absent where there are more, and counting them would cost too much. */
  total?: number;
}

/** The page that is wanted, or the last one if the list has become too short for it. */
export function pageOf(wanted: number, size: number, total: number): { paging: Paging; skip: number } {
  const page = Math.max(1, Math.min(wanted, Math.ceil(total / size)));
  return { paging: { page, size, total }, skip: (page - 1) * size };
}
