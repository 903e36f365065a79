/** What player.js gives to viewer/internal/browser. */
interface Player {
  /** Draws `count` 32-bit floats of ops, whose strings are the lines of `texts`. Sizes are CSS pixels. */
  play(canvas: HTMLCanvasElement, bytes: Uint8Array, count: number, texts: string, width: number, height: number, scale: number): void;
  measure(font: string, text: string): number;
  /** Replaces the variables in a CSS value. */
  resolve(property: 'color' | 'font', value: string): string;
  /** To be called when the theme changes. */
  forgetColors(): void;
}

declare var jfrscopePlayer: Player;
