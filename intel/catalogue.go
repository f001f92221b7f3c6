package intel

import (
	"slices"

	"github.com/belay-hooks/belay/event"
)

// Tool is a tool's entry in the catalogue.
type Tool struct {
	// Category is "execution", "file_io", "orchestration", "interactive", "mcp", "search", "system" or "unknown".
	Category string `json:"category"`
	// Permission is what the tool needs: "readonly", "workspace_write", "danger", "prompt" or "allow".
	Permission string `json:"permission"`
	// Risk, from 0 to 100, is that of the tool whatever its input.
	Risk int `json:"risk"`
}

type entry struct {
	names []string
	kinds []event.ToolKind
	tool  Tool
}

// entries are tried in order: by a tool's own name, or else by its kind.
var entries = []entry{
	{
		names: []string{"MultiEdit"},
		kinds: []event.ToolKind{event.Write, event.Patch},
		tool:  Tool{Category: "file_io", Permission: "workspace_write", Risk: 40},
	},
	{
		names: []string{"TodoWrite", "write_todos", "update_plan"},
		tool:  Tool{Category: "file_io", Permission: "workspace_write", Risk: 20},
	},
	{names: []string{"RemoteTrigger"}, tool: Tool{Category: "orchestration", Permission: "danger", Risk: 70}},
	{names: []string{"TeamCreate"}, tool: Tool{Category: "orchestration", Permission: "danger", Risk: 65}},
	{names: []string{"Skill", "TeamDelete", "activate_skill"}, tool: Tool{Category: "orchestration", Permission: "danger", Risk: 60}},
	{names: []string{"CronCreate", "ScheduleWakeup", "cronjob"}, tool: Tool{Category: "orchestration", Permission: "danger", Risk: 55}},
	{names: []string{"CronDelete"}, tool: Tool{Category: "orchestration", Permission: "danger", Risk: 50}},
	{names: []string{"EnterWorktree"}, tool: Tool{Category: "orchestration", Permission: "danger", Risk: 45}},
	{names: []string{"ExitWorktree"}, tool: Tool{Category: "orchestration", Permission: "danger", Risk: 30}},
	{names: []string{"TaskStop"}, tool: Tool{Category: "orchestration", Permission: "workspace_write", Risk: 30}},
	{names: []string{"TaskCreate", "TaskUpdate"}, tool: Tool{Category: "orchestration", Permission: "workspace_write", Risk: 25}},
	{
		names: []string{"AskUserQuestion", "SendUserMessage", "SendMessage", "ask_user"},
		tool:  Tool{Category: "interactive", Permission: "prompt", Risk: 10},
	},
	{names: []string{"Config"}, tool: Tool{Category: "system", Permission: "allow", Risk: 5}},
	{
		names: []string{
			"EnterPlanMode", "ExitPlanMode", "Sleep", "StructuredOutput", "enter_plan_mode", "complete_task", "update_topic",
		},
		tool: Tool{Category: "system", Permission: "allow", Risk: 0},
	},
	{kinds: []event.ToolKind{event.Shell, event.PowerShell}, tool: Tool{Category: "execution", Permission: "danger", Risk: 70}},
	{names: []string{"REPL"}, kinds: []event.ToolKind{event.Code}, tool: Tool{Category: "execution", Permission: "danger", Risk: 65}},
	{kinds: []event.ToolKind{event.Edit}, tool: Tool{Category: "file_io", Permission: "workspace_write", Risk: 35}},
	{
		names: []string{"Task", "Workflow"},
		kinds: []event.ToolKind{event.Agent},
		tool:  Tool{Category: "orchestration", Permission: "danger", Risk: 75},
	},
	{kinds: []event.ToolKind{event.MCP}, tool: Tool{Category: "mcp", Permission: "workspace_write", Risk: 30}},
	{kinds: []event.ToolKind{event.Fetch}, tool: Tool{Category: "search", Permission: "readonly", Risk: 15}},
	{kinds: []event.ToolKind{event.WebSearch}, tool: Tool{Category: "search", Permission: "readonly", Risk: 10}},
	{
		names: []string{"ToolSearch", "LSP", "TaskGet", "TaskList", "TaskOutput", "CronList", "NotebookRead", "ListAgents"},
		kinds: []event.ToolKind{event.Read, event.Grep, event.Glob},
		tool:  Tool{Category: "search", Permission: "readonly", Risk: 5},
	},
}

func catalogue(tool event.Tool) Tool {
	for _, e := range entries {
		if slices.Contains(e.names, tool.Name) || slices.Contains(e.kinds, tool.Kind) {
			return e.tool
		}
	}
	return Tool{Category: "unknown", Permission: "workspace_write", Risk: 30}
}
