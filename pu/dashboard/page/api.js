// Where answers come from: the server, or in an exported page, the page itself.
const TOKEN = new URLSearchParams(location.search).get("token");
const FORBIDDEN = 403;

async function fetchAnswer(path, query, options) {
  try {
    const response = await fetch(`/api/${path}?${new URLSearchParams({ ...query, token: TOKEN })}`, options);
    // A later run on the same port refuses this page's token.
    return response.status === FORBIDDEN ? { error: stoppedError() } : await response.json();
  } catch {
    return { error: stoppedError() };
  }
}

function throwIfError(answer) {
  if (answer.error) throw refusal(answer.error);
  return answer;
}

async function load(view, query = {}) {
  const given = Object.fromEntries(Object.entries(query).filter(([, value]) => value));
  return throwIfError(await (EXPORTED ? exportedAnswer : fetchAnswer)(view, given));
}

async function act(action, body) {
  const headers = { "Content-Type": "application/json" };
  return throwIfError(await fetchAnswer(action, {}, { method: "POST", headers, body: JSON.stringify(body) }));
}

function fileAddress(id) {
  return EXPORTED ? exportedFileAddress(id) : `/file?${new URLSearchParams({ id, token: TOKEN })}`;
}
