package intel

import (
	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/internal/base/words"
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

// entries are tried in order: by a tool's own name, or else by its kind.
var entries = []struct {
	names, kinds string
	Tool
}{
	{"MultiEdit", "write patch", Tool{"file_io", "workspace_write", 40}},
	{"TodoWrite write_todos update_plan", "", Tool{"file_io", "workspace_write", 20}},
	{"RemoteTrigger", "", Tool{"orchestration", "danger", 70}},
	{"TeamCreate", "", Tool{"orchestration", "danger", 65}},
	{"Skill TeamDelete activate_skill", "", Tool{"orchestration", "danger", 60}},
	{"CronCreate ScheduleWakeup cronjob", "", Tool{"orchestration", "danger", 55}},
	{"CronDelete", "", Tool{"orchestration", "danger", 50}},
	{"EnterWorktree", "", Tool{"orchestration", "danger", 45}},
	{"ExitWorktree", "", Tool{"orchestration", "danger", 30}},
	{"TaskStop", "", Tool{"orchestration", "workspace_write", 30}},
	{"TaskCreate TaskUpdate", "", Tool{"orchestration", "workspace_write", 25}},
	{"AskUserQuestion SendUserMessage SendMessage ask_user", "", Tool{"interactive", "prompt", 10}},
	{"Config", "", Tool{"system", "allow", 5}},
	{"EnterPlanMode ExitPlanMode Sleep StructuredOutput enter_plan_mode complete_task update_topic", "", Tool{"system", "allow", 0}},
	{"", "shell powershell", Tool{"execution", "danger", 70}},
	{"REPL", "code", Tool{"execution", "danger", 65}},
	{"", "edit", Tool{"file_io", "workspace_write", 35}},
	{"Task Workflow", "agent", Tool{"orchestration", "danger", 75}},
	{"", "mcp", Tool{"mcp", "workspace_write", 30}},
	{"", "fetch", Tool{"search", "readonly", 15}},
	{"", "web_search", Tool{"search", "readonly", 10}},
	{"ToolSearch LSP TaskGet TaskList TaskOutput CronList NotebookRead ListAgents", "read grep glob", Tool{"search", "readonly", 5}},
}

func catalogue(tool event.Tool) Tool {
	for _, e := range entries {
		if words.Has(e.names, tool.Name) || words.Has(e.kinds, string(tool.Kind)) {
			return e.Tool
		}
	}
	return Tool{"unknown", "workspace_write", 30}
}
