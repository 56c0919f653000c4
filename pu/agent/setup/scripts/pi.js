// Pi has no command hooks, so this extension passes its events to pu.
export default function (pi) {
  let contexts = []; // What pu has answered and the model has not been given yet.
  let typed = ""; // The latest prompt.

  async function send(name, ctx, fields) {
    const session_id = ctx.sessionManager.getSessionId();
    const { context, warning } = await callHook({ hook_event_name: name, session_id, cwd: ctx.cwd, ...fields });
    if (context) contexts.push(context);
    if (warning) ctx.ui.notify(warning, "warning");
  }

  pi.on("session_start", async (_event, ctx) => {
    contexts = [];
    await send("SessionStart", ctx);
  });

  // This event has the text as it was typed, before a skill or a template is expanded.
  pi.on("input", async (event, ctx) => {
    typed = event.source === "extension" ? "" : event.text;
    if (typed) await send("UserPromptSubmit", ctx, { prompt: typed });
  });

  pi.on("before_agent_start", (event) => {
    // The session will hold a template in place of what was typed. This entry lets `pu import` tell them apart.
    if (typed.startsWith("/") && event.prompt !== typed) pi.appendEntry("pu-typed", { typed, sent: event.prompt });
    typed = "";
    const content = contexts.splice(0).join("\n");
    return content ? { message: { customType: "pu", content, display: false } } : undefined;
  });
}
