import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Failure } from '../parts.js';
import { mend } from '../review/saving.js';

interface MendProps {
  /** Of the button that opens it. */
  name: string;
  title: string;
  /** Sends the form's fields, and gives what to tell of the outcome. */
  send: (fields: FormData, reviewer: string) => Promise<string>;
  children: ComponentChildren;
}

function Dialog({ title, send, children, close }: MendProps & { close: () => void }): JSX.Element {
  const [{ isBusy, error }, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    setState({ isBusy: true });
    mend((reviewer) => send(fields, reviewer)).then(
      () => dialog.current?.close(),
      ({ message }: Error) => setState({ error: message }),
    );
  };
  // While it saves it stays open, or a refusal would be told to nobody.
  const cancel = (event: Event): void => void (isBusy && event.preventDefault());
  return (
    <dialog ref={dialog} class="panel" aria-label={title} onClose={close} onCancel={cancel}>
      <form class="stack" onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        {error && <Failure message={error} />}
        <div class="row">
          <button type="button" disabled={isBusy} onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button class="primary" disabled={isBusy}>
            {isBusy ? 'Saving…' : 'Save'}
          </button>
        </div>
      </form>
    </dialog>
  );
}

/** A button that opens a form, which closes only once its change is saved. */
export function MendDialog(props: MendProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button onClick={() => setOpen(true)}>{props.name}…</button>
      {isOpen && <Dialog {...props} close={() => setOpen(false)} />}
    </>
  );
}
