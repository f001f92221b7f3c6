// Belay's plugin for OpenCode 1 and 2. install-hooks writes and removes this file: do not edit it.
// It only starts Belay's programs and does as they say. A call runs only if pretool exits with 0.
import { spawn } from "node:child_process"

const { hooks } = /* entries */{}/* end of entries */

// run gives one program's answer, and fails with the text that the model is to read.
const run = ({ command, args, timeout }, payload) =>
  new Promise((resolve, reject) => {
    const fail = (cause) => reject(new Error(`belay: ${command} ${cause}; ask your user to run \`belay doctor\``))
    // A headless host signals its whole process group as it exits, when the last events are still being recorded.
    const detached = payload.hook === "event" && process.platform !== "win32"
    const child = spawn(command, args, { cwd: payload.directory, detached, windowsHide: true })
    const timer = setTimeout(() => {
      child.kill("SIGKILL")
      fail(`gave no answer in ${timeout} seconds`)
    }, timeout * 1000)
    let stdout = "", stderr = ""
    child.on("error", (error) => {
      clearTimeout(timer)
      fail(`did not start (${error.code})`)
    })
    child.on("close", (status, signal) => {
      clearTimeout(timer)
      if (status === 2 && stderr.trim()) return reject(new Error(stderr.trim()))
      if (status !== 0) return fail(`failed (${signal ?? status})`)
      try {
        resolve(stdout.trim() ? JSON.parse(stdout) : {})
      } catch {
        fail("gave an answer that is not JSON")
      }
    })
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text))
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text))
    child.stdin.on("error", () => {}).end(JSON.stringify(payload))
  })

// The user's and a project's copy of this file are handed the same objects. Only one acts on each.
const taken = (globalThis[Symbol.for("belay.taken")] ??= new WeakMap())
const isFirst = (subject, stage) => {
  const line = stage + JSON.stringify(hooks[stage]?.map((entry) => entry.args))
  const lines = taken.get(subject) ?? new Set()
  return !lines.has(line) && taken.set(subject, lines.add(line))
}

// Both copies wait in one queue for each project, or one could end a turn while the other still counts its tokens.
const queues = (globalThis[Symbol.for("belay.queues")] ??= new Map())
const enqueue = (directory, work) => queues.set(directory, Promise.resolve(queues.get(directory)).then(work))

// Tokens add up, so each step's are reported once, even by copies whose settings differ.
const counted = (globalThis[Symbol.for("belay.counted")] ??= new Set())
const isUncounted = (event) => {
  const step = event.properties?.info.id ?? event.id
  return !counted.has(step) && counted.add(step)
}

// connect serves one project. What the model is to be told waits for its next result or prompt.
const connect = (directory, show) => {
  const roots = new Map(), prompted = new Set(), untold = new Map()

  const ask = async (stage, session, payload, subject = payload) => {
    const answer = {}
    if (!isFirst(subject, stage)) return answer
    for (const entry of hooks[stage] ?? []) {
      const said = await run(entry, { ...payload, directory, root: roots.get(session) }).catch((error) => {
        if (stage === "tool.execute.before") throw error
        const warning = `${error.message}. Results may not have been checked for secrets or lost work.`
        return { context: warning, notice: warning }
      })
      if (said.context) untold.set(session, [...(untold.get(session) ?? []), said.context])
      if (said.notice) show(said.notice)
      Object.assign(answer, said)
    }
    return answer
  }
  const news = (session) => {
    const texts = new Set(untold.get(session))
    untold.delete(session)
    return [...texts].join("\n")
  }
  // A session starts at its first prompt here, as one that is resumed is never created.
  const prompt = async (session, payload, subject) => {
    if (!prompted.has(session) && prompted.add(session) && !roots.has(session)) {
      await ask("session.start", session, { hook: "session.start", input: { sessionID: session } }, subject)
    }
    await ask("chat.message", session, payload, subject)
    return news(session)
  }
  // The host does not wait for these, so they keep their order in a queue.
  const watch = (event, stage, session, parent) => {
    if (event.type === "session.created" && parent) roots.set(session, roots.get(parent) ?? parent)
    if (stage === "message.updated" && !isUncounted(event)) return
    const payload = { hook: "event", input: { event } }
    if (stage && prompted.has(session)) enqueue(directory, () => ask(stage, session, payload, event.properties ?? event))
  }
  return { ask, news, prompt, watch, drained: async () => queues.get(directory) }
}

const withText = (text, more) => (more ? `${text ?? ""}\n\n${more}` : text)
const withPart = (parts, text) => (text ? [...(parts ?? []), { type: "text", text }] : parts)

const version1 = async ({ directory, client }) => {
  const toast = async (message) => client.tui.showToast({ body: { message, variant: "warning" } })
  const { ask, news, prompt, watch, drained } = connect(directory, (message) => toast(message).catch(() => {}))
  const running = new Set(), errors = new Map()
  return {
    "tool.execute.before": async (input, output) => {
      const { args } = await ask("tool.execute.before", input.sessionID, { hook: "tool.execute.before", input, output }, output)
      running.add(input.sessionID + input.callID)
      if (!args) return
      for (const name of Object.keys(output.args)) delete output.args[name] // the host keeps the old object
      Object.assign(output.args, args)
    },
    "tool.execute.after": async (input, output) => {
      running.delete(input.sessionID + input.callID)
      if (!output) return
      const { outcome } = await ask("tool.execute.after", input.sessionID, { hook: "tool.execute.after", input, output }, output)
      Object.assign(output, outcome)
      if (Array.isArray(output.content)) output.content = withPart(output.content, news(input.sessionID))
      else output.output = withText(output.output, news(input.sessionID))
    },
    // No hook follows a tool that throws, so its error is met on the way to the model.
    "experimental.chat.messages.transform": async (_, { messages }) => {
      for (const part of messages.flatMap((message) => message.parts)) {
        if (part.type !== "tool" || part.state.status !== "error") continue
        const { tool, sessionID, callID, state } = part
        if (running.delete(sessionID + callID) && !state.error.startsWith("belay: ")) {
          const input = { tool, sessionID, callID, args: state.input, error: { message: state.error } }
          const { outcome } = await ask("tool.execute.after", sessionID, { hook: "tool.execute.after", input }, part)
          errors.set(part.id, withText(outcome?.message ?? state.error, news(sessionID)))
        }
        state.error = errors.get(part.id) ?? state.error
      }
    },
    "chat.message": async (input, output) => {
      const text = await prompt(input.sessionID, { hook: "chat.message", input, output }, output)
      const last = output.parts.at(-1)
      if (!text || !last) return
      output.parts.push({ type: "text", text, synthetic: true, id: `${last.id}b`, sessionID: last.sessionID, messageID: last.messageID })
    },
    event: async ({ event }) => {
      const { sessionID, info } = event.properties ?? {}
      const billed = event.type === "message.updated" && info.time?.completed
      watch(event, (billed || event.type === "session.idle") && event.type, sessionID ?? info?.id, info?.parentID)
    },
    dispose: drained,
  }
}

const version2 = async (host) => {
  const { ask, news, prompt, watch, drained } = connect(host.location.directory, () => {})
  const scripts = new Set()
  await host.tool.hook("execute.before", async (input) => {
    const { args } = await ask("tool.execute.before", input.sessionID, { hook: "tool.execute.before", input }, input)
    if (args) input.input = args
    if (input.tool === "execute") scripts.add(input.id)
  })
  // A script's fetch is seen by no other hook.
  await host.permission.hook("evaluate", async (input) => {
    if (input.action !== "webfetch" || !scripts.has(input.source?.id)) return
    const { args } = await ask("tool.execute.before", input.sessionID, { hook: "permission.evaluate", input }, input)
    if (args) throw new Error("belay: refused: the guard allows this download only with other input")
  })
  await host.tool.hook("execute.after", async (input) => {
    const { tool, id, sessionID, error, result } = input
    if (tool === "execute") scripts.delete(id)
    const seen = result && { content: result.content, metadata: result.metadata }
    const sent = { ...input, error: error && { message: error.message }, result: seen }
    const { outcome } = await ask("tool.execute.after", sessionID, { hook: "tool.execute.after", input: sent }, input)
    const more = scripts.has(id) ? "" : news(sessionID) // the model does not read a result inside a script
    if (!outcome && !more) return
    if (error) error.message = withText(outcome?.message ?? error.message, more)
    else input.result = { ...result, content: withPart(outcome?.content ?? result.content, more) }
  })
  // The output of a background command comes as a message, and is met on the way to the model.
  const checked = new Map()
  const checkBackground = async ({ sessionID, messages }) => {
    for (const { id, role, content } of messages) {
      const part = role === "user" && content?.[0]
      if (!part?.text?.startsWith("<shell id=")) continue
      if (!checked.has(id)) {
        const input = { tool: "background", id, sessionID, input: {}, result: { content: [part] } }
        const { outcome } = await ask("tool.execute.after", sessionID, { hook: "tool.execute.after", input }, part)
        checked.set(id, outcome && withText(outcome.content[0].text, news(sessionID)))
      }
      part.text = checked.get(id) ?? part.text
    }
  }
  for (const request of ["context", "compaction", "generate"]) await host.session.hook(request, checkBackground)
  await host.session.hook("prompt", async (input) => {
    input.prompt.text = withText(input.prompt.text, await prompt(input.sessionID, { hook: "session.prompt", input }, input))
  })
  const stages = {
    "session.step.ended": "message.updated",
    "session.execution.succeeded": "session.idle",
    "session.execution.interrupted": "session.idle",
    "session.execution.failed": "session.idle",
  }
  const listen = async () => {
    for await (const event of host.event.subscribe()) watch(event, stages[event.type], event.data?.sessionID, event.data?.parentID)
  }
  listen().catch(() => {})
  return drained
}

// Version 2 loads one plugin of each id, and a copy that only records must not displace one that guards.
export default { id: hooks["tool.execute.before"] ? "belay" : "belay.records", server: version1, setup: version2 }
