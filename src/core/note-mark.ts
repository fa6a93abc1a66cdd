/** What a page's citations and requests to editors leave in text that was copied from a browser. */
export const NOTE_MARK =
  /\[(?:[1-9]\d{0,2}|(?:notes?|nb|n) \d{1,3}|edit|update|[a-z ]{1,24}(?: needed|\?))\]|(?<=[.,;\]\d])\[[a-z]{1,2}\]/g;
