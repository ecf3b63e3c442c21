// The program that runs Assimp for the library, which carries it within itself.

#include "formats/assimp/child_import.hpp"

spinney::Bytes spinney::built_in_importer() { return {}; }

int main(int count, char** arguments) { return spinney::serve_import(count, arguments) ? 0 : 2; }
