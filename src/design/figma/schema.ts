/** The fields of a Figma node that are read, by the names and defaults of `@figma/rest-api-spec`. */
import * as z from "zod";

const number = z.number().optional(), word = z.string().optional(), flag = z.boolean().optional();
const share = z.number().default(1), length = z.number().default(0);
const point = z.object({ x: z.number(), y: z.number() });
const rectangle = z.object({ x: z.number(), y: z.number(), width: z.number().min(0), height: z.number().min(0) });
const color = z.object({ r: z.number(), g: z.number(), b: z.number(), a: share });

const paint = z.object({
  type: z.string(),
  visible: flag,
  opacity: share,
  blendMode: word,
  color: color.optional(),
  gradientHandlePositions: z.array(point).optional(),
  gradientStops: z.array(z.object({ position: z.number(), color })).optional(),
});

const effect = z.object({
  type: z.string(),
  visible: flag,
  color: color.optional(),
  offset: point.default({ x: 0, y: 0 }),
  radius: length,
  spread: length,
});

const typeStyle = z.object({
  fontFamily: word,
  fontSize: number,
  fontWeight: number,
  italic: flag,
  letterSpacing: number,
  lineHeightPx: number,
  textCase: word,
  textDecoration: word,
  textAlignHorizontal: word,
  fills: z.array(paint).optional(),
});

/** One node, with its children unread. */
export const NODE = z.object({
  id: word,
  name: z.string().default(""),
  type: z.string(),
  visible: flag,
  opacity: share,
  blendMode: word,
  rotation: length,
  isMask: flag,
  clipsContent: flag,
  absoluteBoundingBox: rectangle.nullish(),
  absoluteRenderBounds: rectangle.nullish(),
  fills: z.array(paint).default([]),
  strokes: z.array(paint).default([]),
  strokeWeight: share,
  individualStrokeWeights: z.object({ left: length, top: length, right: length, bottom: length }).optional(),
  strokeAlign: word,
  strokeDashes: z.array(z.number()).default([]),
  strokesIncludedInLayout: flag,
  cornerRadius: length,
  rectangleCornerRadii: z.array(z.number()).length(4).optional(),
  effects: z.array(effect).default([]),
  layoutMode: word,
  layoutWrap: word,
  primaryAxisAlignItems: word,
  counterAxisAlignItems: word,
  itemSpacing: length,
  counterAxisSpacing: z.number().nullish(),
  gridRowGap: length,
  gridColumnGap: length,
  gridColumnsSizing: word,
  paddingLeft: length,
  paddingTop: length,
  paddingRight: length,
  paddingBottom: length,
  layoutSizingHorizontal: word,
  layoutSizingVertical: word,
  layoutPositioning: word,
  maxWidth: z.number().nullish(),
  characters: z.string().default(""),
  style: typeStyle.default({}),
  characterStyleOverrides: z.array(z.number()).default([]),
  styleOverrideTable: z.record(z.string(), typeStyle).default({}),
  children: z.array(z.unknown()).default([]),
});

export type FigmaNode = Omit<z.output<typeof NODE>, "children"> & { children: FigmaNode[] };
export type Paint = z.output<typeof paint>;
export type Color = z.output<typeof color>;
