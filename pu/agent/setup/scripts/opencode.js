// OpenCode has no command hooks, so this plugin passes its events to pu.
export const Pu = async ({ client, directory }) => {
  const briefs = new Map(); // By session.
  const commandArguments = new Map(); // By session: the words after a slash command that is about to run.

  async function send(name, session_id, fields) {
    const { context, warning } = await callHook({ hook_event_name: name, session_id, cwd: directory, ...fields });
    if (warning) client.tui.showToast({ body: { message: warning, variant: "warning" } }).catch(() => {});
    return context;
  }

  // A subagent's prompts are written by a model.
  async function isSubagent(sessionID) {
    const session = await client.session.get({ path: { id: sessionID } });
    return Boolean(session.data?.parentID);
  }

  return {
    // The message that follows holds the command's template, of which only the arguments are the person's words.
    "command.execute.before": async (input) => {
      commandArguments.set(input.sessionID, input.arguments);
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
      const prompt = commandArguments.get(sessionID) ?? typed.map((part) => part.text).join("\n\n");
      if (commandArguments.delete(sessionID)) {
        // The session will hold the template in place of what was typed. This lets `pu import` tell them apart.
        for (const part of typed) part.metadata = { ...part.metadata, pu: { typed: prompt } };
      }
      if (await isSubagent(sessionID)) return;
      if (!briefs.has(sessionID)) briefs.set(sessionID, await send("SessionStart", sessionID));
      const text = prompt && (await send("UserPromptSubmit", sessionID, { prompt, prompt_id: message.id }));
      if (!text) return;
      const id = `${parts.at(-1).id}pu`; // Parts are ordered by their ids.
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (briefs.get(sessionID)) system.push(briefs.get(sessionID));
    },
  };
};
