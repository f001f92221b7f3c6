package syntax

// Span is a node's place in the source, in bytes.
type Span struct{ Start, End int }

// Pos gives the span itself, which makes each type that embeds it a [Node].
func (s Span) Pos() Span { return s }

// Node is a statement or an expression. The language hardly tells them apart: both give values.
type Node interface{ Pos() Span }

// Script is a whole source, a { script block } or a function's body.
type Script struct {
	Span
	Attributes []*Type // before param
	Params     []Param
	// Statements outside a named block are in Finish, with those of "end" and "clean".
	Begin, Process, Finish []Node
}

// Param declares a parameter.
type Param struct {
	Name       string
	Attributes []*Type // its type among them
	Default    Node
}

// Statements.
type (
	// Pipeline has a command or an expression first, and then commands. A lone expression is not wrapped in one.
	Pipeline struct {
		Span
		Stages     []Stage
		Background bool
	}
	// Stage is one part of a pipeline.
	Stage struct {
		Node      Node
		Redirects []Redirect
	}
	// Redirect sends a stream, '1' to '6' or '*', to a file. Target is nil if it is merged into the output.
	Redirect struct {
		Stream byte
		Append bool
		Target Node
	}
	// Command is a name with its arguments. Operator is '&', '.' or 0.
	Command struct {
		Span
		Operator byte
		Name     Node
		Args     []Node
	}
	// Chain is Left && Right, or Left || Right.
	Chain struct {
		Span
		Left, Right Node
		And         bool
	}
	// Assign has an Op such as "=" or "+=".
	Assign struct {
		Span
		Target, Value Node
		Op            string
	}
	// Clause is a branch of an if or a switch. A nil Test is the else or the default.
	Clause struct {
		Test Node
		Body []Node
	}
	// If holds its elseif and else branches too.
	If struct {
		Span
		Clauses []Clause
	}
	// Switch has a Mode of "exact", "wildcard" or "regex". With File set, Value names a file of lines.
	Switch struct {
		Span
		Label, Mode string
		File        bool
		Value       Node
		Clauses     []Clause
	}
	// Loop is a while, do or for loop.
	Loop struct {
		Span
		Label            string
		Init, Test, Step Node
		Body             []Node
		TestsLast, Until bool
	}
	// ForEach is the foreach statement.
	ForEach struct {
		Span
		Label    string
		Variable *Variable
		In       Node
		Body     []Node
	}
	// Try is also a trap, which is a catch with no body before it, and a data section, which is only a body.
	Try struct {
		Span
		Body, Finally []Node
		Catches       [][]Node
	}
	// Jump is a return, exit, throw, break or continue.
	Jump struct {
		Span
		Keyword string
		Value   Node
	}
	// Function defines a function, a filter or a method.
	Function struct {
		Span
		Name string
		Body *Script
	}
	// Class defines a class or an enumeration. Values are what its properties start with.
	Class struct {
		Span
		Name    string
		Methods []*Function
		Values  []Node
	}
	// Using has a Kind such as "module" or "namespace".
	Using struct {
		Span
		Kind string
		Name Node
	}
)

// Expressions.
type (
	// String is constant text. It is Bare if it does not start with a quote.
	String struct {
		Span
		Value string
		Bare  bool
	}
	// Expandable is text with variables or subexpressions in it.
	Expandable struct {
		Span
		Parts []Node
	}
	// Number is a numeral as written.
	Number struct {
		Span
		Text string
	}
	// Variable has a Name with its scope or drive, such as "env:PATH".
	Variable struct {
		Span
		Name  string
		Splat bool
	}
	// Parameter is -Name or -Name:Value among a command's arguments. The -- that ends them has the Name "-".
	Parameter struct {
		Span
		Name  string
		Value Node
	}
	// Verbatim is the text after --%.
	Verbatim struct {
		Span
		Text string
	}
	// Array is a list with commas.
	Array struct {
		Span
		Items []Node
	}
	// Paren is a pipeline in parentheses.
	Paren struct {
		Span
		Inner Node
	}
	// Subexpression is $( ), or @( ) if Array is set.
	Subexpression struct {
		Span
		Body  []Node
		Array bool
	}
	// Hash is @{ }.
	Hash struct {
		Span
		Keys, Values []Node
	}
	// Type is [Name], or the attribute [Name(Args)] if Attribute is set.
	Type struct {
		Span
		Name      string
		Attribute bool
		Args      []Node
	}
	// Cast is a type or an attribute before an operand.
	Cast struct {
		Span
		Type    *Type
		Operand Node
	}
	// Unary has an Op in lower case, such as "-not" or "++".
	Unary struct {
		Span
		Op      string
		Operand Node
	}
	// Binary has an Op in lower case, such as "+" or "-like".
	Binary struct {
		Span
		Op          string
		Left, Right Node
	}
	// Member is a property or, if Call is set, a method call.
	Member struct {
		Span
		Of, Name     Node
		Args         []Node
		Static, Call bool
	}
	// Index is Of[At].
	Index struct {
		Span
		Of, At Node
	}
	// Ternary is Test ? Yes : No.
	Ternary struct {
		Span
		Test, Yes, No Node
	}
)
