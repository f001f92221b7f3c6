package cli

// auditCommands are the subcommands that send the journal elsewhere.
type auditCommands struct{}
