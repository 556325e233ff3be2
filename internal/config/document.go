package config

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"
)

// maxDepth is far above the three levels that a pipeline file has.
const maxDepth = 32

// decode returns the root of the file's one YAML document, or reports why there is none.
func (l *loader) decode(data []byte) *yaml.Node {
	whole := Position{File: l.file}
	if len(data) > maxFileSize {
		l.report(whole, "", "is larger than 1 MiB, the limit for a pipeline file")
		return nil
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return l.checkRoot(root)
		case err != nil:
			l.reportSyntax(data, err)
			return nil
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			l.report(Position{File: l.file, Line: document.Line}, "", "a second YAML document starts here; a file holds one pipeline")
			return nil
		default:
			root = document.Content[0]
		}
	}
}

func (l *loader) checkRoot(root *yaml.Node) *yaml.Node {
	budget := maxFileSize
	switch {
	case root == nil:
		l.report(Position{File: l.file}, "", "is empty; it needs `source` and `sink`")
	case !l.fits(root, maxDepth, &budget):
		l.report(Position{File: l.file}, "", "is larger than 1 MiB or deeper than %d levels once its YAML aliases are expanded", maxDepth)
	default:
		return root
	}
	return nil
}

// fits walks a node with its aliases expanded, and gives up once depth or budget is spent.
func (l *loader) fits(node *yaml.Node, depth int, budget *int) bool {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
		l.aliased[node] = true
	}
	*budget -= 1 + len(node.Value)
	if depth == 0 || *budget < 0 {
		return false
	}
	for _, child := range node.Content {
		if !l.fits(child, depth-1, budget) {
			return false
		}
	}
	return true
}

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }
