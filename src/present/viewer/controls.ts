/** Turns clicks and keys into actions. */

/** Each action, by the name that buttons give it, with its keys. */
export type Actions = Record<string, [keys: string, run: (button?: HTMLElement) => void]>;

export function bindControls(actions: Actions): void {
  document.addEventListener("click", (event) => {
    const button = (event.target as Element).closest<HTMLElement>("[data-action]");
    // With a modifier, a link opens in another tab.
    if (!button || button.matches("a") && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    actions[button.dataset.action!][1](button);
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
    // A key that is held down would decide on snapshots that nobody saw.
    if (!event.repeat || !/^(accept|reject)/.test(name!)) action[1]();
  });
}

/** Copies the text beside a button. */
export async function copyCommand(button: HTMLElement | null): Promise<void> {
  if (!button || button.closest("[hidden]")) return;
  const command = button.previousElementSibling!;
  try {
    await navigator.clipboard.writeText(command.textContent!);
    button.textContent = "Copied";
  } catch {
    // A page that is served without HTTPS may not use the clipboard.
    getSelection()!.selectAllChildren(command);
    button.textContent = "Selected";
  }
  setTimeout(() => button.textContent = button.dataset.label!, 1500);
}
