package host

// Cursor is the editor and its command-line agent.
var Cursor = Facts{
	Name: "cursor", Title: "Cursor", Programs: []string{"cursor-agent", "cursor"},
	Dir: ".cursor", Data: ".config/cursor", DataVar: "XDG_CONFIG_HOME", ProjectVars: []string{"CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
	UserFiles: []string{"hooks.json"}, ProjectFiles: []string{".cursor/hooks.json"},
	ManagedFiles: BySystem{
		Linux:   []string{"/etc/cursor/hooks.json"},
		Darwin:  []string{"/Library/Application Support/Cursor/hooks.json"},
		Windows: []string{`C:\ProgramData\Cursor\hooks.json`},
	},
	Borrows:  Borrowing{&Claude, []Scope{User, Project}},
	Logins:   []string{"auth.json"},
	Notes:    []string{"plans/*"},
	Settings: Settings{Needs: []string{"version"}, Typed: []Typed{{Number, []string{"version"}}}},
}
