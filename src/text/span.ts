/** UTF-16 positions, end-exclusive. */
export interface Span {
  start: number;
  end: number;
}
