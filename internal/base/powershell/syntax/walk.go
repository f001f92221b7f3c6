package syntax

// All reports whether accept holds for n and for every node below it. It takes no recursion, since
// a chain of operators or members makes a tree as deep as it is long.
func All(n Node, accept func(Node) bool) bool {
	for stack := []Node{n}; len(stack) > 0; {
		n, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if n == nil {
			continue
		}
		if !accept(n) {
			return false
		}
		stack = appendParts(appendOperands(stack, n), n)
	}
	return true
}

// appendParts adds what a script or a statement is made of.
func appendParts(list []Node, n Node) []Node {
	switch n := n.(type) {
	case *Script:
		list = appendTypes(list, n.Attributes)
		for _, p := range n.Params {
			list = append(appendTypes(list, p.Attributes), p.Default)
		}
		return append(append(append(list, n.Begin...), n.Process...), n.Finish...)
	case *Pipeline:
		for _, stage := range n.Stages {
			list = append(list, stage.Node)
			for _, r := range stage.Redirects {
				list = append(list, r.Target)
			}
		}
	case *Command:
		return append(append(list, n.Name), n.Args...)
	case *Chain:
		return append(list, n.Left, n.Right)
	case *Assign:
		return append(list, n.Target, n.Value)
	case *If:
		return appendClauses(list, n.Clauses)
	case *Switch:
		return appendClauses(append(list, n.Value), n.Clauses)
	case *Loop:
		return append(append(list, n.Init, n.Test, n.Step), n.Body...)
	case *ForEach:
		return append(append(list, n.Variable, n.In), n.Body...)
	case *Try:
		for _, body := range n.Catches {
			list = append(list, body...)
		}
		return append(append(list, n.Body...), n.Finally...)
	case *Jump:
		return append(list, n.Value)
	case *Function:
		return append(list, n.Body)
	case *Class:
		for _, method := range n.Methods {
			list = append(list, method)
		}
		return append(list, n.Values...)
	case *Using:
		return append(list, n.Name)
	}
	return list
}

// appendOperands adds what an expression is made of.
func appendOperands(list []Node, n Node) []Node {
	switch n := n.(type) {
	case *Expandable:
		return append(list, n.Parts...)
	case *Parameter:
		return append(list, n.Value)
	case *Array:
		return append(list, n.Items...)
	case *Paren:
		return append(list, n.Inner)
	case *Subexpression:
		return append(list, n.Body...)
	case *Hash:
		return append(append(list, n.Keys...), n.Values...)
	case *Type:
		return append(list, n.Args...)
	case *Cast:
		return append(list, n.Type, n.Operand)
	case *Unary:
		return append(list, n.Operand)
	case *Binary:
		return append(list, n.Left, n.Right)
	case *Member:
		return append(append(list, n.Of, n.Name), n.Args...)
	case *Index:
		return append(list, n.Of, n.At)
	case *Ternary:
		return append(list, n.Test, n.Yes, n.No)
	}
	return list
}

func appendTypes(list []Node, types []*Type) []Node {
	for _, t := range types {
		list = append(list, t)
	}
	return list
}

func appendClauses(list []Node, clauses []Clause) []Node {
	for _, c := range clauses {
		list = append(append(list, c.Test), c.Body...)
	}
	return list
}
