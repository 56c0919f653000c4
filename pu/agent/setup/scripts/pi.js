// Pi has no command hooks, so this extension passes its events to pu.
export default function (pi) {
  let contexts = []; // What pu has answered and the model has not been given yet.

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
    if (event.source !== "extension") await send("UserPromptSubmit", ctx, { prompt: event.text });
  });

  pi.on("before_agent_start", () => {
    const content = contexts.splice(0).join("\n");
    return content ? { message: { customType: "pu", content, display: false } } : undefined;
  });
}
