import js from "@eslint/js";
import globals from "globals";

const NO_MARKUP = {
  selector: "Identifier[name=/^(inner|outer|insertAdjacent)HTML$/]",
  message: "Users' text must stay text.",
};
const PLAIN_MODULES = {
  selector: [
    "ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportExpression",
    "ExportDefaultDeclaration, ExportAllDeclaration, ExportSpecifier",
    "ExportNamedDeclaration > FunctionDeclaration[generator=true]",
    "ExportNamedDeclaration > VariableDeclaration:matches([kind='let'], [declarations.length>1])",
    "ExportNamedDeclaration > VariableDeclaration > VariableDeclarator[id.type!='Identifier']",
    "VariableDeclarator[id.name='modules']",
    "TemplateElement[value.raw=/\\n/]",
  ].join(),
  message: "The server cannot join this into a page's script: see src/server/web/pages/scripts.rs.",
};

/** A selector cannot compare two names. */
const OWN_NAMES = {
  create: (context) => ({
    ImportSpecifier(node) {
      if (node.imported.name !== node.local.name) context.report({ node, message: PLAIN_MODULES.message });
    },
  }),
};

export default [
  { ignores: ["**/node_modules", "**/test-results"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-var": "error",
      "no-restricted-syntax": ["error", NO_MARKUP],
    },
  },
  {
    files: ["static/**"],
    plugins: { modules: { rules: { "own-names": OWN_NAMES } } },
    rules: { "no-restricted-syntax": ["error", NO_MARKUP, PLAIN_MODULES], "modules/own-names": "error" },
  },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: globals.node } },
];
