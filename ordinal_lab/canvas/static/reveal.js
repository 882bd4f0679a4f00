// Scrolls a Streamlit grid to the row that was selected elsewhere. Streamlit ticks it, but leaves it out of sight.

export class Reveal {
  update({ data: { table, row, rows } }) {
    if (row === this.row) return;
    this.row = row;
    const grid = document.querySelector(`.st-key-${table}`);
    const scroller = grid?.querySelector(".dvn-scroller");
    // A row that was ticked in the grid is in sight already, and the grid may be sorted.
    if (row === null || !scroller || grid.contains(document.activeElement)) return;
    scroller.scrollTop = (scroller.scrollHeight * (row + 1)) / (rows + 1) - scroller.clientHeight / 2;
  }
}
