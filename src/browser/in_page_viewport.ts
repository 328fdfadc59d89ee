/**
 * Runs in the page before its own code, as its own source. For each screenshot of a long page Chromium makes the viewport
 * one pixel for a moment. A busy page draws a frame then, and its scripts would switch to their layout for a phone.
 */
export function ignoreCollapsedViewport(): void {
  const isCollapsed = (): boolean => innerWidth === 1 && innerHeight === 1;
  for (const name of ["ResizeObserver", "IntersectionObserver"] as const) {
    const construct = (
      target: typeof ResizeObserver,
      [callback, ...rest]: unknown[],
      newTarget: typeof target,
    ): object => {
      function guarded(this: unknown, ...args: unknown[]): void {
        if (!isCollapsed()) Reflect.apply(callback as () => void, this, args);
      }
      return Reflect.construct(target, [guarded, ...rest], newTarget);
    };
    Reflect.set(globalThis, name, new Proxy(Reflect.get(globalThis, name), { construct } as ProxyHandler<object>));
  }
  const { matchMedia } = globalThis;
  globalThis.matchMedia = (query) => {
    const list = matchMedia(query);
    list.addEventListener("change", (event) => isCollapsed() && event.stopImmediatePropagation());
    return list;
  };
}
