/**
 * The thresholds that decide what differs. They are read when they are used, so that `deno task accuracy --set` can
 * sweep one.
 */
export const PARAMETERS = {
  /** A glyph has its very shape if it leaves over less of a stroke than this. A photograph's details show through it. */
  exactMisfit: 0.03,
  exactMisfitOnTexture: 0.06,
  /** The same for one that lies a fraction of a pixel further along. */
  exactMisfitAfterSliding: 0.06,
  /** A glyph is another if this much of a stroke is left over, where one rasteriser drew both. */
  glyphFloor: 0.245,
  /** The same between two rasterisers, or under JPEG. */
  inexactGlyphFloor: 0.26,
  /** And this much more for each pixel by which the two space their letters otherwise, since letters touch. */
  floorPerJitter: 0.6,

  /** It must also be this many times what nine in ten glyphs of its size leave. */
  glyphRatio: 2,
  /** Those limits are for a page of 1,500 glyphs. With fewer to fit badly by chance, they fall by this power. */
  crowdPower: 0.065,
  /** Beside darker letters, a pale word or a control stands out by this many levels at least. */
  palestMark: 24,
  /** A glyph is measured by the strokes of its line, as far as its own and its neighbours' are within this factor of them. */
  ownStroke: 1.4,

  /** And among hundreds, this many times what 99 in 100 leave. */
  rareRatio: 1.35,
  /** Between two rasterisers, a glyph of a crowded page is another if the logarithm of the odds for that is over this. */
  characterOdds: 2.5,
  /** A word is another if so many pixels' worth of ink at one spot have none within a pixel in the other image. */
  strayInk: 0.28,
  /** Between two programs, the mean of a square differs if it is this many levels further off than a flat colour may be. */
  toneLevels: 2,
  /** How much a difference of hue counts there under JPEG. */
  toneHue: 0.6,
  /** Under JPEG, a line has another hue if its mean is this many levels off, whatever its amount of ink. */
  strayHue: 5,
  /** And this share of the hue of its ink more. */
  lostHue: 0.09,
  /** A line on a photograph has a shadow if its ground differs in this share of its box. */
  haloShare: 0.025,
  /** An area differs if so many squares that touch do. */
  toneSquares: 4,
  /** How far JPEG takes the mean luminance of 4×4 pixels: levels, more for each step, and a share of the smeared hue. */
  jpegLevels: 6,
  jpegLevelsPerLoss: 0.6,
  clippedHue: 0.2,
  /** A figure has another hue if the sum of its ink points another way in colour space by this angle, in radians. */
  tint: 0.028,
  /** The same under JPEG, which smears some of its hue away. */
  lossyTint: 0.3,
  /** Until that is known, a line is in its place if no glyph leaves more than this. */
  lineLimit: 0.42,
  /** How far hinting may move a stroke up or down after its line was aligned: in pixels, and in heights of its glyph. */
  hintingReach: 1.2,
  hintingShare: 0.08,
  /** The share that still counts of what hinting could account for, since another character can look like hinting. */
  unhintedShare: 0.13,
  /** The share of its ink that a row may gain or lose by that, for each pixel of reach. */
  hintingFade: 0.2,
  /** Another size or weight leaves a word's mismatch in time warping under this, and other letters take it over. */
  restyledWordLimit: 1.1,
  /** A text is restyled if that is this many times as likely as that it is the same, where one rasteriser drew both. */
  oddsOverSame: 0.5,
  /** The same between two rasterisers, or under JPEG. */
  inexactOddsOverSame: 2.5,
  /** And this many times as likely as that it has other words, where a glyph does not fit. */
  oddsOverWords: 4,
  /** The same for another typeface, which a number that lost its point is much like. */
  fontOddsOverWords: 11,
  /** A glyph that leaves over less than this share of its limit is in the same typeface. */
  likeItself: 0.58,
  /** Within one rasteriser, a long text has another weight if it has this much more ink, as a logarithm. */
  slightestWeight: 0.045,
  /** Another typeface is the rarer edit, and the commonest in what the perceptron was fitted to. Its chance counts this much. */
  fontPrior: 0.3,
  /** A restyling is likelier by this power of how many other texts show it. */
  votingPower: 1,
  /** Each of them counts by its chance, if that is over this. Many short labels are each unsure of one weight. */
  leastVote: 0.25,
  /** The lines of one text are no further apart than this, in standard deviations of their ink, or fifths of an em. */
  widestPitch: 13,
  /** No letters are thicker than this share of their height. */
  thickestStroke: 0.36,
  /** The rows of a word cross at least so many strokes together, for each pixel of its length. */
  fewestCrossings: 0.55,
  /** Neighbouring words are one run unless they changed this unlike, in squared standard deviations. */
  runDistance: 15,
  /** A pixel of a photograph is likely painted if it seems covered by the first share, and surely by the second. */
  likelyCover: 0.42,
  sureCover: 0.72,
  /** A paint is fully seen on a photograph that is this many levels from it. */
  faintestPaint: 40,
  /** The cores of the strokes of one paint are this near to each other. */
  paintSpread: 12,
  /** The ground of a line varies by no more than this share of its contrast, for each height of its length. */
  unrestPerLength: 0.09,
  /** A glyph on a photograph may leave over this share of what its details look like ink. */
  clutterShare: 0.4,
  /** How far a pixel may lie outside the range of those around its counterpart: in levels, and as a share of that range. */
  inexactLevels: 10,
  inexactShare: 0.3,
  /** Levels more for each step of JPEG quantisation, and in a photograph that two programs scaled. */
  levelsPerLoss: 2.5,
  photographLevels: 22,
  /** The share of the contrast around it by which the mean of a small square may differ between two programs. */
  blurredShare: 0.08,
  /** The share of its contrast by which two programs' pictures of one line may differ: in all, and in hue alone. */
  ruleInk: 0.35,
  ruleHue: 0.24,
  /** The same for the border of a disc, which is summed all round. */
  ringShare: 0.07,
  /** A line differs if its sum is this many levels off: more for each step of JPEG, and a share of the sharpest edge there. */
  hairlineLevels: 8,
  hairlineLevelsPerLoss: 4,
  hairlineShare: 0.09,
  lossyHairlineShare: 0.4,
  /** Where only one image has a line, this share of its sum counts, whatever the edge there. */
  loneLineShare: 0.66,
  /** How far apart two programs may put an edge beside it, and how long it must be. */
  hairlineOffset: 1.1,
  shortestHairline: 72,
  /** Where one image is flat for so far around, so many pixels together must be this far beyond the floor of colours. */
  flatReach: 2,
  flatPixels: 12,
  flatLevels: 8,
  /** An edit that is less likely to be true than this is told as `other`. */
  leastCredence: 0.12,
  /** One that is likelier than this is no accident, and is not checked again. */
  likelyCredence: 0.6,
  /** An edit in so few places may be an accident of segmenting, unless there are more such edits than this. */
  accidentPlaces: 2,
  mostAccidents: 6,
  /** How many rows above and below such an edit are compared again, with the images' parts changed. */
  crossCheckRows: 96,

  /** How far above and below a thing with another width others may be laid out anew. */
  reflowReach: 24,
  /** An export is off the pixel grid if this much more of its edges are blended than of the other image's. */
  offGridShare: 0.2,
  /** There, a line of one pixel that is this long is a seam. */
  shortestSeam: 24,
  /** Another program sets a line up to this share longer or shorter. */
  lineDrift: 0.02,
  /** An underline has at least this share of the ink of a stroke, all along it. */
  underlineLevel: 0.5,
  /** The rows beside it, and those near it in the other image, have less than this share of that. */
  underlineRatio: 0.4,
  /** Smoothing changes a pixel by no more than this share of the contrast around it. */
  smoothedShare: 0.55,
  /** A line only gained ink, or only lost it, if this share of the difference is left when it is summed. */
  oneWayShare: 0.95,
  /** That ink is a shadow if it lies this many pixels lower or higher than the letters do. */
  shadowDrop: 0.7,
  /** Within one rasteriser, a lone pixel that is this far off is a change, and a fainter one is not. */
  lonePixel: 48,
  /** Within one rasteriser, so many stray pixels in the whole image are flicker, if none is this far off. WebKit's are 13. */
  flickeringPixels: 5,
  flickerLevels: 30,
  /** How many searches for a new motion may fail in a row, before the rest is taken to have no counterpart. */
  fruitlessSearches: 8,
};
