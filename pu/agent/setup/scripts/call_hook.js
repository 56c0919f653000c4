// Written by `pu setup`, which replaces this file when it is run again and deletes it with --remove.
import { spawn } from "node:child_process";

const TIMEOUT_MILLISECONDS = 10_000;

// Give `pu hook` one event. This resolves to the text for the model and a warning for the person, either of which may
// be missing. It never rejects, since a fault in the memory must not stop the conversation.
async function callHook(event) {
  try {
    const answer = JSON.parse((await outputOfHook(JSON.stringify(event))) || "{}");
    return { context: answer.hookSpecificOutput?.additionalContext, warning: answer.systemMessage };
  } catch (error) {
    return { warning: `pu did not run (${error.message}). If it has moved, run \`pu setup\` for this client again.` };
  }
}

function outputOfHook(input) {
  return new Promise((resolve, reject) => {
    const [program, ...words] = HOOK_COMMAND; // Set-up defines it on the last line.
    const options = { stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MILLISECONDS, windowsHide: true };
    const child = spawn(program, words, options);
    const chunks = [];
    child.on("error", reject);
    child.on("close", (status, signal) => {
      if (status === 0) resolve(Buffer.concat(chunks).toString());
      else reject(new Error(`it ended with ${signal ?? status}`));
    });
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", reject);
    child.stdin.end(input);
  });
}
