// The program that runs batches for the library, which carries it within itself.

#include "formats/assimp/child_import.hpp"
#include "jobs/batch/protocol.hpp"

spinney::Bytes spinney::built_in_importer() { return {}; }
spinney::Bytes spinney::built_in_batch_program() { return {}; }

int main(int count, char** arguments) { return spinney::serve_batch(count, arguments) ? 0 : 2; }
