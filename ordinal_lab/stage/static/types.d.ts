// What engine/page.py, engine/views.py and a host send to the stage.

interface StageEvent {
  type: string;
  [detail: string]: unknown;
}

interface Verdict {
  tone: string;
  headline: string;
  reason: string;
}

interface Trace {
  name: string;
  showlegend?: boolean;
}

interface Figure {
  data: Trace[];
  layout: { annotations?: { text: string }[]; meta?: { planes?: string[]; pick?: object } };
}

interface Control {
  name: string;
  kind: "switch" | "slider" | "player";
  label: string;
  help?: string;
  value: string | number;
  options?: { value: string | number; label: string; help?: string }[];
  last?: number;
}

/** The arrays of its figure are spans of `numbers`. */
interface View {
  figure: Figure;
  numbers?: Float64Array;
  verdict?: Verdict;
  offer?: object;
  hint?: string;
  controls?: Control[];
  editor?: { enabled: boolean };
  framing?: string;
  large?: boolean;
}

interface JobStatus {
  title: string;
  text: string;
  share: number | null;
  isStopped: boolean;
}

/** With a `route`, a piece shows that page's view. */
interface PieceOptions {
  piece: string;
  route?: string;
}

interface Piece {
  update(options: PieceOptions): void;
  destroy?(): void;
}

/** All that the stage knows of its host, beside the transport that it is connected to. */
interface Host {
  assets: { plotly: string; style: string; themes: Record<string, Record<string, string>> };
  theme(): "light" | "dark";
  onThemeChange(listener: () => void, signal: AbortSignal): void;
}

declare const Plotly: {
  react(plot: HTMLElement, data: object[], layout: object, config: object): Promise<void>;
  purge(plot: HTMLElement): void;
  Fx: { unhover(plot: HTMLElement): void };
};

// The modules that tsconfig.json leaves out have no types.
declare module "*.js";
