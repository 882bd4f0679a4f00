// On a change of page Streamlit first records the bare route, and then the route with the scene. Back would stop
// at the bare one, and seem to do nothing. So an address that only fills in the scene takes its place.

const push = history.pushState.bind(history);

history.pushState = (state, title, url) => {
  const fillsIn = !location.search && new URL(url ?? "", location.href).pathname === location.pathname;
  if (fillsIn) history.replaceState(state, title, url);
  else push(state, title, url);
};
