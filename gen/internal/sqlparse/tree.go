package sqlparse

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Walk visits a tree from the top, and goes below a node if visit returns true.
func Walk(tree proto.Message, visit func(proto.Message) bool) {
	if !visit(tree) {
		return
	}
	tree.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range value.List().Len() {
				Walk(value.List().Get(i).Message().Interface(), visit)
			}
		default:
			Walk(value.Message().Interface(), visit)
		}
		return true
	})
}

// PathTo returns the nodes from the top of a tree down to one that is wanted, or nil if none is.
func PathTo(tree proto.Message, wanted func(proto.Message) bool) (path []proto.Message) {
	if wanted(tree) {
		return []proto.Message{tree}
	}
	Walk(tree, func(node proto.Message) bool {
		if node != tree && path == nil {
			if below := PathTo(node, wanted); below != nil {
				path = append([]proto.Message{tree}, below...)
			}
		}
		return node == tree
	})
	return path
}
