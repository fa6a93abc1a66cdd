/** What the encoder made of each page's newest windows, by the page's key. It may lose any of them. */
export interface WindowCache<Windows> {
  get(page: string): Windows | undefined;
  set(page: string, windows: Windows): void;
}
