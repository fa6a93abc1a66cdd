/**
 * Spells out the control characters that could steer a terminal, as `\u001b`. Tabs and line breaks stay. JSON and
 * N-Triples read that spelling back as the character.
 */
export function escapeControls(text: string): string {
  return text.replace(
    /[^\P{Cc}\t\n\r]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
