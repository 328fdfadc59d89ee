// A page as Figma's REST API would describe a frame that looks like it, for fixtures and tests.
import type { Page } from "playwright-core";

/** Runs in the page. Each element is a frame, and all the words of one with no block in it are a text. */
function readFrame(title: string): object {
  // Frames lie anywhere on Figma's canvas.
  const boxOf = ({ x, y, width, height }: DOMRect): object => ({ x: x - 700, y: y + 120, width, height });
  const colorOf = (text: string): { r: number; g: number; b: number; a: number } => {
    const [r, g, b, a = 1] = text.match(/[\d.]+/g)!.map(Number);
    return { r: r / 255, g: g / 255, b: b / 255, a };
  };
  const paintsOf = (text: string): object[] => {
    const { a, ...color } = colorOf(text);
    return a === 0 ? [] : [{ type: "SOLID", color: { ...color, a: 1 }, ...a < 1 && { opacity: a } }];
  };
  const typeOf = (style: CSSStyleDeclaration): object => ({
    fontFamily: style.fontFamily.split(",")[0].replaceAll('"', ""),
    fontSize: parseFloat(style.fontSize),
    fontWeight: Number(style.fontWeight),
    letterSpacing: parseFloat(style.letterSpacing) || 0,
    lineHeightPx: parseFloat(style.lineHeight),
    textAlignHorizontal: style.textAlign === "center" ? "CENTER" : "LEFT",
    ...style.textTransform === "uppercase" && { textCase: "UPPER" },
  });
  const textOf = (element: Element, style: CSSStyleDeclaration): object => {
    const range = new Range(), parts = [...element.childNodes];
    range.selectNodeContents(element);
    const overrides = parts.flatMap((part, i) => {
      const own = part instanceof Element && getComputedStyle(part);
      return own ? [[i + 1, { ...typeOf(own), fills: paintsOf(own.color) }]] : [];
    });
    return {
      ...{ type: "TEXT", name: element.textContent, absoluteBoundingBox: boxOf(range.getBoundingClientRect()) },
      ...{ characters: element.textContent, style: typeOf(style), fills: paintsOf(style.color) },
      ...overrides.length > 0 && {
        characterStyleOverrides: parts.flatMap((part, i) =>
          [...part.textContent!].map(() => part instanceof Element ? i + 1 : 0)
        ),
        styleOverrideTable: Object.fromEntries(overrides),
      },
    };
  };
  const frameOf = (element: Element): object => {
    const style = getComputedStyle(element),
      length = (name: string): number => parseFloat(style.getPropertyValue(name)) || 0;
    const isText = element.textContent!.trim() &&
      [...element.children].every(({ localName }) => /^(b|em)$/.test(localName));
    const [x, y, radius, spread] = style.boxShadow.match(/-?[\d.]+(?=px)/g)?.map(Number) ?? [];
    const aligned = (keyword: string): string =>
      ({ center: "CENTER", "space-between": "SPACE_BETWEEN" })[keyword] ?? "MIN";
    return {
      type: "FRAME",
      name: element.className || element.localName,
      absoluteBoundingBox: boxOf(element.getBoundingClientRect()),
      fills: element.localName === "img" ? [{ type: "IMAGE" }] : paintsOf(style.backgroundColor),
      ...length("border-top-width") &&
        { strokes: paintsOf(style.borderTopColor), strokeWeight: length("border-top-width"), strokeAlign: "INSIDE" },
      ...length("border-radius") && { cornerRadius: length("border-radius") },
      ...radius &&
        {
          effects: [{
            type: "DROP_SHADOW",
            color: colorOf(style.boxShadow.split(")")[0]),
            offset: { x, y },
            radius,
            spread,
          }],
        },
      ...style.display === "flex" && {
        layoutMode: style.flexDirection === "row" ? "HORIZONTAL" : "VERTICAL",
        primaryAxisAlignItems: aligned(style.justifyContent),
        counterAxisAlignItems: aligned(style.alignItems),
        itemSpacing: length("gap"),
        strokesIncludedInLayout: true,
        ...Object.fromEntries(
          ["Left", "Top", "Right", "Bottom"].map((side) => [`padding${side}`, length(`padding-${side.toLowerCase()}`)]),
        ),
      },
      children: isText ? [textOf(element, style)] : [...element.children].map(frameOf),
    };
  };
  const whole = boxOf(new DOMRect(0, 0, innerWidth, innerHeight));
  return { ...frameOf(document.body), id: `1:${innerWidth}`, name: title, absoluteBoundingBox: whole };
}

/** The reply of `GET /v1/files/:key/nodes` for what the window shows. */
export async function figmaReply(page: Page, name: string): Promise<object> {
  const document = await page.evaluate(readFrame, name) as { id: string };
  return { name, nodes: { [document.id]: { document } } };
}
