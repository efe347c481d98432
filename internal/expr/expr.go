// Package expr parses kernel expressions such as 0.7*la + 0.3*spectrum(k=3)^2.
//
//	sum     = product { "+" product }
//	product = power { "*" power }
//	power   = term [ "^" integer ]
//	term    = number | "(" sum ")" | name [ "(" [ argument { "," argument } ] ")" ]
//
// A function's first argument is a sum if it takes an operand. The others are
// values, given in order or as name=value.
package expr

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// Op is the kind of a node.
type Op int

// The kinds of node.
const (
	Call Op = iota
	Number
	Sum
	Product
	Power
)

// Node is an expression.
type Node struct {
	Op Op
	// Operands are the terms of a sum or product, the base of a power, or what a
	// call wraps.
	Operands []*Node
	// Value is that of a number, or the exponent of a power.
	Value float64
	// Function and Arguments, one for each of its parameters, belong to a call.
	Function  *Function
	Arguments []string
}

// Type is what a parameter accepts.
type Type int

// The types of parameter.
const (
	Int Type = iota
	Float
	Bool
	Text
)

// Auto is the value of a parameter that is still to be chosen from the data. It
// is accepted only where it is the default.
const Auto = "auto"

// Parameter is a named value with a default.
type Parameter struct {
	Name    string
	Type    Type
	Default string
}

// Function is a name that an expression may call.
type Function struct {
	Name string
	// Wraps says that the first argument is an expression. It may be left out if
	// there is a DefaultOperand.
	Wraps          bool
	DefaultOperand string
	Parameters     []Parameter
}

func (n *Node) argument(name string) *string {
	for p, parameter := range n.Function.Parameters {
		if parameter.Name == name {
			return &n.Arguments[p]
		}
	}
	panic("expr: " + n.Function.Name + " declares no parameter " + name)
}

// Text returns an argument as written.
func (n *Node) Text(name string) string { return *n.argument(name) }

// Set replaces an argument.
func (n *Node) Set(name, value string) { *n.argument(name) = value }

// Float returns a numeric argument, or NaN if it is still Auto.
func (n *Node) Float(name string) float64 {
	v, err := strconv.ParseFloat(n.Text(name), 64)
	if err != nil {
		return math.NaN()
	}
	return v
}

// Int returns an integer argument.
func (n *Node) Int(name string) int { return int(n.Float(name)) }

// Bool returns a boolean argument.
func (n *Node) Bool(name string) bool { return n.Text(name) == "true" }

// FormatFloat writes a number so that it reads back exactly.
func FormatFloat(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

// String writes the expression with every argument named, but for those left
// empty. It parses back to itself.
func (n *Node) String() string {
	var parts []string
	for _, operand := range n.Operands {
		text := operand.String()
		if n.Op != Call && operand.Op >= Sum && operand.Op <= n.Op {
			text = "(" + text + ")"
		}
		parts = append(parts, text)
	}
	switch n.Op {
	case Number:
		return FormatFloat(n.Value)
	case Sum:
		return strings.Join(parts, " + ")
	case Product:
		return strings.Join(parts, "*")
	case Power:
		return parts[0] + "^" + FormatFloat(n.Value)
	case Call:
	}
	for p, value := range n.Arguments {
		if value == "" && n.Function.Parameters[p].Default == "" {
			continue
		}
		if value == "" || strings.ContainsAny(value, `,()='"`) || value != strings.TrimSpace(value) {
			value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
		}
		parts = append(parts, n.Function.Parameters[p].Name+"="+value)
	}
	if len(parts) == 0 {
		return n.Function.Name
	}
	return n.Function.Name + "(" + strings.Join(parts, ",") + ")"
}

// Usage shows a call with every parameter at its default.
func (f Function) Usage() string {
	var parts []string
	if f.Wraps {
		parts = append(parts, cmp.Or(f.DefaultOperand, "K"))
	}
	for _, p := range f.Parameters {
		parts = append(parts, p.Name+"="+p.Default)
	}
	if len(parts) == 0 {
		return f.Name
	}
	return f.Name + "(" + strings.Join(parts, ",") + ")"
}
