// The stage: pieces that a host places on its page, all fed by one channel.
import { Address } from "./address.js";
import { loadAssets } from "./assets.js";
import { Channel } from "./channel.js";
import { Chart } from "./chart.js";
import { Controls } from "./controls.js";
import { Details } from "./details.js";
import { Grid } from "./grid.js";
import { Matrix } from "./matrix.js";
import { ShareButtons } from "./share.js";
import { Sheet } from "./sheet.js";
import { Status } from "./status.js";
import { Store } from "./store.js";
import { StoryPlayer } from "./story.js";
import { WhatIf } from "./what-if.js";

/** @type {Record<string, new (parent: HTMLElement, stage: Stage) => Piece>} */
const PIECES = {
  chart: Chart,
  controls: Controls,
  details: Details,
  grid: Grid,
  matrix: Matrix,
  share: ShareButtons,
  sheet: Sheet,
  story: StoryPlayer,
  "what-if": WhatIf,
};

export class Stage {
  channel = new Channel();
  status = new Status(this.channel);
  address = new Address();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    /** @type {Promise<unknown>} */
    this.ready = loadAssets(host.assets);
  }

  /**
   * Open the browser's copy of the work. The status bar then warns while any of the work cannot be stored.
   * @param {import("./store.js").StoreHost} host
   */
  openStore(host) {
    const onChange = () => {
      this.status.reportStorage(store.hasFailed);
      host.onChange();
    };
    const store = new Store({ ...host, onChange });
    return store;
  }

  /**
   * Call it once the stage is `ready`.
   * @param {string} piece
   * @param {HTMLElement} parent
   */
  mount(piece, parent) {
    return new PIECES[piece](parent, this);
  }
}
