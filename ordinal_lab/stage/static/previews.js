// Moves of a drag only ask canvas/live.py for a picture: one in flight, and of those that queue up only the last.
// If the connection fails, the ring still follows the pointer and the drop refits.

export class Previews {
  constructor(show) {
    this.show = show;
  }

  // Called as an object is grabbed, so that its first move finds the line open.
  connect(path) {
    if (this.socket && this.path === path) return;
    this.close();
    const socket = new WebSocket(new URL(path, document.baseURI).href.replace(/^http/, "ws"));
    Object.assign(this, { socket, path, busy: true });
    Object.assign(socket, {
      binaryType: "arraybuffer",
      onopen: () => this.flush(),
      onmessage: ({ data }) => this.receive(data),
      onclose: () => this.close(),
    });
  }

  ask({ index, x, y }) {
    this.next = JSON.stringify([index, x, y]);
    if (this.socket && !this.busy) this.flush();
  }

  flush() {
    this.busy = this.wanted = Boolean(this.next);
    if (this.next) this.socket.send(this.next);
    this.next = null;
  }

  // The server works on the next move while this one is painted.
  receive(picture) {
    const { wanted } = this;
    this.flush();
    if (wanted && picture.byteLength) this.show(picture);
  }

  cancel() {
    this.next = null;
    this.wanted = false;
  }

  close() {
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = null;
    this.cancel();
  }
}
