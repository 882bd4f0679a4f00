// What engine/page.py, features/plane/views.py and a host send to the stage.

interface StageEvent {
  type: string;
  [detail: string]: unknown;
}

interface Verdict {
  tone: string;
  headline: string;
  reason: string;
}

interface Font {
  size: number;
  family?: string;
}

interface Trace {
  type: string;
  name: string;
  mode: string;
  /** `home` is where a label or a bracket stood before it was brought into view. */
  meta: { role: string; home?: Pick<Trace, "x" | "y">; thresholds?: number[]; isStraight?: boolean };
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  xaxis?: string;
  legend?: string;
  showlegend?: boolean;
  opacity?: number;
  text?: string[];
  customdata?: ArrayLike<number>;
  textfont?: Partial<Font>;
  line?: { width?: number };
  marker?: { size?: number | number[] };
}

interface Axis {
  domain?: number[];
  range?: number[];
  visible?: boolean;
  showticklabels?: boolean;
  ticktext?: string[];
  title?: object;
  anchor?: string;
  matches?: string;
  scaleanchor?: string;
}

interface Legend {
  font: Font;
  title: { text: string; font?: Font };
  maxheight: number;
  y: number;
  yref?: string;
}

interface Layout {
  // biome-ignore lint/suspicious/noExplicitAny: Plotly numbers its axes without end
  [name: string]: any;
  xaxis?: Axis;
  yaxis?: Axis;
  xaxis2?: Axis;
  yaxis2?: Axis;
  font: Font;
  margin: { l: number; r: number; t: number; b: number };
  legend: Legend;
  legend2: Legend;
  annotations?: { text: string; name?: string; xref?: string }[];
  meta?: {
    planes?: string[];
    panels?: string[];
    pick?: object;
    thresholds?: { pulled: number | null; isFixed?: boolean };
    only?: number;
    orbit?: { tilt: number; angle: number };
  };
}

interface Figure {
  data: Trace[];
  layout: Layout;
}

interface Option {
  value: string | number;
  label: string;
  help?: string;
  tone?: string;
}

/** A slider `isAwaited` while the tones of its options are on their way. */
interface Control {
  name: string;
  kind: string;
  controls?: Control[];
  isDisabled?: boolean;
  closesMenu?: boolean;
  hidesLabel?: boolean;
  takesSeveral?: boolean;
  placeholder?: string;
  style?: string;
  picture?: Control | null;
  width?: number | string;
  head?: string[];
  rows?: string[][];
  details?: object;
  label: string;
  help?: string;
  is_titled?: boolean;
  value: string | number;
  options?: Option[];
  played?: number[];
  isAwaited?: boolean;
  last?: number;
}

/** The tools for editing. `why` says why they are not `enabled`, `map` and `loss` whether those are shown. */
interface Editor {
  enabled: boolean;
  why: string;
  moveOnly: boolean;
  noun: string;
  ranks: { name: string; colour: string; symbol: string }[];
  isEmpty: boolean;
  startsOpen: boolean;
  isAlwaysOpen?: boolean;
  probe?: string;
  map?: boolean | null;
  loss?: boolean;
  selected: { index: number; rank: number; isClicked: boolean } | null;
  history: { undo: boolean; redo?: boolean; reset?: boolean; clear?: boolean } | null;
}

interface DetailBlock {
  kind: "heading" | "paragraph" | "offer" | "cards" | "table" | "objects" | "chart";
  text?: string;
  height?: string;
  label?: string;
  event?: StageEvent;
  name?: string;
  head?: string[];
  rows?: string[][];
  objects?: number[];
  selected?: number | null;
  sortedBy?: string | null;
  isDescending?: boolean;
  page?: number;
  pages?: number;
  figure?: Figure;
}

interface DetailSection {
  name: string;
  title: string;
  isOpen: boolean;
  blocks: DetailBlock[];
}

interface Offer {
  label: string;
  event: StageEvent;
}

interface Note {
  verdict: Verdict;
  offers: Offer[];
}

interface ErrorTable {
  models: string[];
  rows: string[][];
  alert: string;
  help: string;
}

interface WhatIfEntry extends Offer {
  tone?: string;
  verdict?: string;
}

interface WhatIfMenu {
  isOpen: boolean;
  about?: string;
  rows?: { title: string; entries: WhatIfEntry[] }[];
  actions?: Offer[];
}

interface RankGrid {
  ranks: { name: string; colour: string; symbol: string }[];
  names: string[];
  chosen: number;
  explanation: string;
  methods: { strategy: string; caption: string; isShown: boolean; pushes: number[][] }[];
}

interface SheetTerm {
  math?: string;
  text?: string;
  objects?: number[];
}

interface SheetBlock {
  kind: "text" | "short" | "long" | "table";
  rows: SheetTerm[][];
}

interface Prose {
  html?: string;
  isLiteral?: boolean;
  text?: string;
  tone?: string;
}

interface StoryTask {
  ask: Prose;
  options?: Prose[];
  entry?: "number" | "objects" | null;
  isOpen?: boolean;
  remarks: Prose[];
  actions: Offer[];
}

interface StoryContents {
  stories: { name: string; title: string; group: string; progress: string; isBegun: boolean }[];
  otherHomework: { title: string; query: Record<string, string> }[];
  student: string;
  hasAnswers: boolean;
  handIn?: { name: string; content: string };
}

/** `next` is the label of that button, if there is a next step. */
interface Story {
  name: string;
  story: string;
  title: string;
  part: number;
  count: number;
  isPresented: boolean;
  text: Prose;
  notes?: Prose;
  tasks: StoryTask[];
  remarks: Prose[];
  actions: Offer[];
  next: string | null;
  hasBack: boolean;
  states?: string[];
  contents?: StoryContents;
}

/** The arrays of its figure are spans of `numbers`. */
interface View {
  figure: Figure;
  numbers?: Float64Array;
  verdict?: Verdict;
  offers?: Offer[];
  errors?: ErrorTable | null;
  notes?: Note[];
  what_if?: WhatIfMenu | null;
  hint?: string;
  controls?: Control[];
  editor?: Editor;
  details?: DetailSection[];
  story?: Story;
  sheet?: { title: string; blocks: SheetBlock[] }[];
  tools?: Control[];
  grid?: RankGrid;
  zoom_key?: string;
  transition_key?: string;
  large?: boolean;
  name?: string;
  caption?: string;
}

interface JobStatus {
  title: string;
  text: string;
  share: number | null;
  isStopped: boolean;
  isNeeded: boolean;
}

/** With a `route`, a piece shows that page's view. */
interface PieceOptions {
  piece: string;
  route?: string;
  height?: string;
  description?: string;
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
  toImage(figure: object, options: object): Promise<string>;
  purge(plot: HTMLElement): void;
  PlotSchema: { findArrayAttributes(trace: { type: string }): string[] };
  Fx: { unhover(plot: HTMLElement): void };
};

// The modules that tsconfig.json leaves out have no types.
declare module "*.js";
