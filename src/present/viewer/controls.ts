/** Turns clicks and keys into actions. */

/** Each action, by the name that buttons give it, with its keys. */
export type Actions = Record<string, [keys: string, run: (button?: HTMLElement) => void]>;

export function bindControls(actions: Actions): void {
  // A held key or a double click would decide on snapshots that nobody saw.
  const decides = (name: string): boolean => /^(accept|reject|unmark)/.test(name);

  document.addEventListener("click", (event) => {
    const button = (event.target as Element).closest<HTMLElement>("[data-action]");
    // With a modifier, a link opens in another tab.
    if (!button || button.matches("a") && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    const name = button.dataset.action!;
    if (event.detail < 2 || !decides(name)) actions[name][1](button);
  });

  document.addEventListener("keydown", (event) => {
    const target = event.target as Element;
    // Some layouts type a bracket with AltGr, which Windows reports as Ctrl and Alt.
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (isShortcut || event.isComposing || document.querySelector("dialog[open]")) return;
    // Shift decides a letter's case, so that Caps Lock cannot turn one snapshot's key into its group's.
    const typed = /^[a-z]$/i.test(event.key) ? event.key[event.shiftKey ? "toUpperCase" : "toLowerCase"]() : event.key;
    const names = target.matches("[type=search]")
      ? [`search:${typed}`]
      : [typed, target.closest(".list") && `list:${typed}`];
    const [name, action] = Object.entries(actions).find(([, [keys]]) =>
      keys.split(" ").some((key) => names.includes(key))
    ) ?? [];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || !decides(name!)) action[1]();
  });
}

/** Copies the text beside a button. With none, it empties the clipboard, so that no earlier command is pasted for it. */
export async function copyCommand(button: HTMLElement | null): Promise<void> {
  const command = button?.previousElementSibling, text = command?.textContent ?? "";
  // A page that is served without HTTPS may not use the clipboard.
  const isCopied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  if (!button) return;
  if (!isCopied) getSelection()!.selectAllChildren(command!);
  button.textContent = !text ? "None accepted" : isCopied ? "Copied" : "Selected";
  setTimeout(() => button.textContent = button.dataset.label!, 1500);
}
