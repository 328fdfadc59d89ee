/** Moving pictures, for tests of holding them still. */

/** One pixel: its colour's index, and how long it stays in hundredths of a second. */
const gifFrame = (
  color,
  delay,
) => [0x21, 0xf9, 4, 0, delay, 0, 0, 0, 0x2c, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44 | color << 3, 1, 0];

/** Blue for a moment, and then green for good. */
export const BLINKING_GIF = new Uint8Array([
  ...new TextEncoder().encode("GIF89a"),
  ...[1, 0, 1, 0, 0x80, 0, 0, 0, 0, 255, 0, 255, 0],
  ...gifFrame(0, 2),
  ...gifFrame(1, 2),
  0x3b,
]);

/** Runs in a page. The bytes of a video that is blue, and after a moment green. */
export async function recordVideo() {
  const canvas = document.createElement("canvas"), context = canvas.getContext("2d");
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
  const paint = async (color) => {
    context.fillStyle = color;
    context.fillRect(0, 0, 300, 150);
    await new Promise((resolve) => setTimeout(resolve, 40));
  };
  recorder.start();
  for (let frame = 0; frame < 40; frame++) await paint(frame < 6 ? "blue" : "lime");
  const { data } = await new Promise((resolve) => (recorder.ondataavailable = resolve, recorder.stop()));
  return [...new Uint8Array(await data.arrayBuffer())];
}
