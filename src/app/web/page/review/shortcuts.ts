import { useLayoutEffect } from 'preact/hooks';

const FIELDS = 'input, select, textarea, [contenteditable]';

export interface Shortcut {
  /** Absent while there is nothing for it to do. */
  run?: () => void;
  /** Whether it goes on while its key is held. */
  repeats?: boolean;
}

/** The letter on the key. A layout of another script has none, and its keys count by their place. */
function letterOf({ key, code }: KeyboardEvent): string {
  const isOtherScript = key === 'Process' || /^[^\p{ASCII}\p{Script=Latin}]+$/u.test(key);
  return (isOtherScript ? code.replace(/^Key/, '') : key).toLowerCase();
}

/** By letter. What is typed into a field is the field's, until Escape leaves it. */
export function useShortcuts(shortcuts: Record<string, Shortcut>): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const { target, key, ctrlKey, metaKey, altKey, repeat } = event;
      if (target instanceof HTMLElement && target.closest(FIELDS)) {
        if (key === 'Escape' && !target.closest('dialog')) target.blur();
        return;
      }
      const { run, repeats } = shortcuts[letterOf(event)] ?? {};
      if (document.querySelector('dialog[open]')) return;
      if (!run || ctrlKey || metaKey || altKey || (repeat && !repeats)) return;
      event.preventDefault();
      run();
    };
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  });
}
