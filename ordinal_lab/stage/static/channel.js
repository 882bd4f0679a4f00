// Events that change the scene go through Streamlit: one batch in flight, sent again if no answer comes.

const RESEND_MS = 2500;

export class Channel {
  sender = Math.random().toString(36).slice(2);
  count = 0;
  waiting = [];
  inFlight = 0;

  send(event) {
    this.waiting.push({ ...event, number: ++this.count });
    if (!this.inFlight) this.flush();
  }

  receive(component) {
    this.trigger = component.setTriggerValue;
    const [sender, done] = component.data.acknowledged ?? [];
    if (sender !== this.sender) return;
    this.waiting = this.waiting.filter((event) => event.number > done);
    if (done >= this.inFlight) this.flush();
  }

  flush() {
    this.stop();
    this.inFlight = this.waiting.at(-1)?.number ?? 0;
    if (!this.inFlight) return;
    this.trigger("events", { sender: this.sender, events: this.waiting.slice() });
    this.timer = setTimeout(() => this.flush(), RESEND_MS);
  }

  stop() {
    clearTimeout(this.timer);
  }
}
