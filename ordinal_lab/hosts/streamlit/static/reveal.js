// Scrolls a Streamlit grid to the row that was selected elsewhere. Streamlit ticks it, but leaves it out of sight.

export class Reveal {
  update({ table, row, rows }) {
    if (row === this.row) return;
    this.row = row;
    const grid = document.querySelector(`.st-key-${table}`);
    const scroller = grid?.querySelector(".dvn-scroller");
    if (row === null || !scroller || grid.contains(document.activeElement)) return; // what was ticked there is in sight
    // Only an arrow in a heading tells that the grid is sorted, and nothing tells where the row is then.
    if ([...grid.querySelectorAll("th")].some(({ textContent }) => /^[↑↓]/.test(textContent))) return;
    scroller.scrollTop = (scroller.scrollHeight * (row + 1)) / (rows + 1) - scroller.clientHeight / 2;
  }
}
