package expr

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mercer/mercer/internal/suggest"
)

// Limits on an expression.
const (
	maxLength   = 16384
	maxDepth    = 16
	maxExponent = 64
)

var (
	namePattern   = regexp.MustCompile(`^[A-Za-z_]\w*`)
	numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	labelPattern  = regexp.MustCompile(`^[A-Za-z_]\w*\s*=`)
	quotedPattern = regexp.MustCompile(`^("([^"]|"")*"|'([^']|'')*')`)
	barePattern   = regexp.MustCompile(`^([^,()]|\([^,()]*\))*`)
	// valuePattern tells a parameter from an operand that starts with a factor.
	valuePattern = regexp.MustCompile(`^([A-Za-z_]\w*\s*=|[-+.\deE]*\s*[,)])`)
)

type parser struct {
	rest      string
	depth     int
	functions []*Function
}

// Parse reads an expression over the functions, and fills in their defaults.
func Parse(text string, functions []*Function) (*Node, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("the expression is longer than the limit of %d bytes", maxLength)
	}
	p := &parser{rest: strings.TrimSpace(text), functions: functions}
	n, err := p.sum()
	if err == nil && p.rest != "" {
		err = p.expected(`"+", "*" or the end`)
	}
	return n, err
}

func (p *parser) expected(what string) error {
	switch {
	case p.rest == "":
		return fmt.Errorf("expected %s at the end", what)
	case p.rest[0] == '-':
		return errors.New("a kernel cannot be subtracted or scaled by a negative number")
	}
	return fmt.Errorf("expected %s at %.20q", what, p.rest)
}

func (p *parser) skip(n int) { p.rest = strings.TrimSpace(p.rest[n:]) }

func (p *parser) take(symbol string) bool {
	if !strings.HasPrefix(p.rest, symbol) {
		return false
	}
	p.skip(len(symbol))
	return true
}

func (p *parser) match(pattern *regexp.Regexp) string {
	token := pattern.FindString(p.rest)
	p.skip(len(token))
	return token
}

func (p *parser) sum() (*Node, error) {
	if p.depth++; p.depth > maxDepth {
		return nil, fmt.Errorf("the expression is nested deeper than the limit of %d", maxDepth)
	}
	defer func() { p.depth-- }()
	return p.chain(Sum, "+", func() (*Node, error) { return p.chain(Product, "*", p.power) })
}

func (p *parser) chain(op Op, symbol string, operand func() (*Node, error)) (*Node, error) {
	n := &Node{Op: op}
	for more := true; more; more = p.take(symbol) {
		next, err := operand()
		if err != nil {
			return nil, err
		}
		n.Operands = append(n.Operands, next)
	}
	if len(n.Operands) == 1 {
		return n.Operands[0], nil
	}
	return n, nil
}

func (p *parser) power() (*Node, error) {
	base, err := p.term()
	if err != nil || !p.take("^") {
		return base, err
	}
	exponent, err := strconv.Atoi(p.match(numberPattern))
	if err != nil || exponent < 1 || exponent > maxExponent {
		return nil, fmt.Errorf("the power of a kernel must be a whole number from 1 to %d", maxExponent)
	}
	return &Node{Op: Power, Operands: []*Node{base}, Value: float64(exponent)}, nil
}

func (p *parser) term() (*Node, error) {
	if p.take("(") {
		n, err := p.sum()
		if err == nil && !p.take(")") {
			err = p.expected(`")"`)
		}
		return n, err
	}
	if token := p.match(numberPattern); token != "" {
		value, err := strconv.ParseFloat(token, 64)
		if err != nil || value == 0 {
			return nil, fmt.Errorf("a factor or constant must be positive and finite, not %s", token)
		}
		return &Node{Op: Number, Value: value}, nil
	}
	name := p.match(namePattern)
	if name == "" {
		return nil, p.expected("a kernel")
	}
	var names []string
	for _, f := range p.functions {
		if strings.EqualFold(f.Name, name) {
			n := &Node{Op: Call, Function: f, Arguments: make([]string, len(f.Parameters))}
			return n, p.call(n)
		}
		names = append(names, f.Name)
	}
	return nil, suggest.Unknown("kernel", name, names)
}

func (p *parser) call(n *Node) error {
	f := n.Function
	more := p.take("(") && !p.take(")")
	if f.Wraps {
		source, written := p, more && !valuePattern.MatchString(p.rest)
		if !written && f.DefaultOperand == "" {
			return fmt.Errorf("%s needs a kernel or distance as its first argument", f.Name)
		}
		if !written {
			source = &parser{rest: f.DefaultOperand, depth: p.depth, functions: p.functions}
		}
		operand, err := source.sum()
		if err == nil && written {
			more, err = p.separator()
		}
		if err != nil {
			return err
		}
		n.Operands = []*Node{operand}
	}
	for i, parameter := range f.Parameters {
		n.Arguments[i] = parameter.Default
	}
	for given := []int(nil); more; {
		at, err := p.argument(n, len(given))
		if err != nil {
			return fmt.Errorf("%s: %w", f.Name, err)
		}
		if slices.Contains(given, at) {
			return fmt.Errorf("%s: %s is given twice", f.Name, f.Parameters[at].Name)
		}
		given = append(given, at)
		if more, err = p.separator(); err != nil {
			return err
		}
	}
	return nil
}

// separator reports whether another argument follows.
func (p *parser) separator() (bool, error) {
	switch {
	case p.take(","):
		return true, nil
	case p.take(")"):
		return false, nil
	}
	return false, p.expected(`"," or ")"`)
}

// argument reads one value and returns its parameter, which is the given one
// unless the value is named.
func (p *parser) argument(n *Node, at int) (int, error) {
	var names []string
	for _, parameter := range n.Function.Parameters {
		names = append(names, parameter.Name)
	}
	if label := p.match(labelPattern); label != "" {
		name := namePattern.FindString(label)
		if at = slices.Index(names, strings.ToLower(name)); at < 0 {
			return 0, suggest.Unknown("parameter", name, names)
		}
	}
	if at >= len(names) {
		return 0, fmt.Errorf("too many arguments; it takes %d", len(names))
	}
	value := p.match(quotedPattern)
	if value != "" {
		quote := value[:1]
		value = strings.ReplaceAll(value[1:len(value)-1], quote+quote, quote)
	} else {
		value = strings.TrimSpace(p.match(barePattern))
	}
	var err error
	n.Arguments[at], err = n.Function.Parameters[at].canonical(value)
	return at, err
}

func (p Parameter) canonical(value string) (string, error) {
	if p.Type == Text || (value == Auto && p.Default == Auto) {
		return value, nil
	}
	if p.Type == Bool {
		yes, err := strconv.ParseBool(strings.ToLower(value))
		if err != nil {
			return "", fmt.Errorf("%s must be true or false, not %.20q", p.Name, value)
		}
		return strconv.FormatBool(yes), nil
	}
	v, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		if p.Default == Auto {
			return "", fmt.Errorf("%s must be a finite number or auto, not %.20q", p.Name, value)
		}
		return "", fmt.Errorf("%s must be a finite number, not %.20q", p.Name, value)
	}
	if p.Type == Float {
		return FormatFloat(v), nil
	}
	if v != math.Trunc(v) || math.Abs(v) > math.MaxInt32 {
		return "", fmt.Errorf("%s must be a whole number within %d, not %.20q", p.Name, math.MaxInt32, value)
	}
	return strconv.Itoa(int(v)), nil
}
