import { find, make } from "../ui/dom";
import { colour, FONT } from "../ui/theme";
import type { Key } from "./legend";

const GLYPHS = {
  line: "━",
  slim: "─",
  thin: "─",
  dashed: "╍",
  dots: "●",
  rings: "○",
  area: "█",
  bars: "┃",
  arrow: "→",
  event: "▲",
};

/** A chart as a PNG file, on the page's background and under its title and legend. */
export function picture(host: HTMLElement, title: string, keys: readonly Key[]): Promise<Blob> {
  const chart = find<HTMLCanvasElement>(host, "canvas");
  const [margin, line] = [16, 18];
  const header = line * (keys.length + 1.5);
  const canvas = make("canvas", {
    width: (host.clientWidth + 2 * margin) * devicePixelRatio,
    height: (host.clientHeight + 2 * margin + header) * devicePixelRatio,
  });
  const pen = canvas.getContext("2d")!;
  pen.fillStyle = colour("card");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.drawImage(chart, margin, margin + header, host.clientWidth, host.clientHeight);
  pen.textBaseline = "top";
  pen.font = `bold ${FONT}`;
  pen.fillStyle = colour("ink");
  pen.fillText(title, margin, margin);
  pen.font = FONT;
  keys.forEach((key, index) => {
    const y = margin + line * (index + 1);
    pen.fillStyle = colour(key.colour);
    pen.fillText(GLYPHS[key.mark], margin, y);
    pen.fillStyle = colour("ink");
    pen.fillText(key.label, margin + line, y);
  });
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The chart is empty.")))),
  );
}
