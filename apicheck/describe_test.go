package apicheck

import (
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"
)

// describe writes a package's exported names as Go declarations without bodies.
// Unlike the compiler's export data, that can be read in a review, and by any version of Go.
func describe(t *testing.T, p *types.Package) []byte {
	imports := map[string]bool{}
	qualify := func(other *types.Package) string {
		if other == p {
			return ""
		}
		imports[other.Path()] = true
		return other.Name()
	}
	var body strings.Builder
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			typeName := types.TypeString(object.Type(), qualify)
			if strings.HasPrefix(typeName, "untyped ") {
				typeName = ""
			}
			fmt.Fprintf(&body, "const %s %s = %s\n", name, typeName, object.Val().ExactString())
		case *types.TypeName:
			describeType(&body, object.Type().(*types.Named), qualify)
		default:
			fmt.Fprintln(&body, types.ObjectString(object, qualify))
		}
	}
	head := "package " + p.Name() + "\n"
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		head += fmt.Sprintf("import %q\n", path)
	}
	source, err := format.Source([]byte(head + body.String()))
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func describeType(out *strings.Builder, named *types.Named, qualify types.Qualifier) {
	fmt.Fprintf(out, "\ntype %s ", named.Obj().Name())
	if fields, isStruct := named.Underlying().(*types.Struct); isStruct {
		out.WriteString("struct {\n")
		for field := range fields.Fields() {
			switch {
			case !field.Exported():
			case field.Embedded():
				fmt.Fprintln(out, types.TypeString(field.Type(), qualify))
			default:
				fmt.Fprintln(out, field.Name(), types.TypeString(field.Type(), qualify))
			}
		}
		if !types.Comparable(named) {
			out.WriteString("_ func() // not comparable\n")
		}
		out.WriteString("}\n")
	} else {
		fmt.Fprintln(out, types.TypeString(named.Underlying(), qualify))
	}
	for method := range named.Methods() {
		if method.Exported() {
			signature := method.Signature()
			parameters := strings.TrimPrefix(types.TypeString(signature, qualify), "func")
			fmt.Fprintf(out, "func (%s) %s%s\n", types.TypeString(signature.Recv().Type(), qualify), method.Name(), parameters)
		}
	}
	out.WriteString("\n")
}
