#include "physics/pieces.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <tuple>

namespace spinney::physics {
namespace {

/// Union-find, in which a set is named for its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0u);
  }

  std::uint32_t find(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void join(std::uint32_t first, std::uint32_t second) {
    first = find(first);
    second = find(second);
    parents_[std::max(first, second)] = std::min(first, second);
  }

 private:
  std::vector<std::uint32_t> parents_;
};

struct JoinedCorners {
  std::vector<DVec3> vertices;
  std::vector<std::uint32_t> indices;
};

/// On a grid of a millionth of the size, which takes up the rounding along a seam.
JoinedCorners join_corners(std::span<const Face> faces) {
  const Box box = box_of(faces);
  const double cells_per_unit = 0x1p20 / glm::length(box.size());
  std::vector<std::pair<std::uint64_t, std::uint32_t>> keys;
  keys.reserve(3 * faces.size());
  for (const Face& face : faces) {
    for (const DVec3& corner : face) {
      const glm::u64vec3 cell((corner - box.center()) * cells_per_unit + (0x1p20 + 0.5));
      keys.emplace_back(cell.x << 42 | cell.y << 21 | cell.z,
                        static_cast<std::uint32_t>(keys.size()));
    }
  }
  std::ranges::sort(keys);
  JoinedCorners mesh = {{}, std::vector<std::uint32_t>(keys.size())};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto [key, corner] = keys[i];
    if (i == 0 || key != keys[i - 1].first) mesh.vertices.push_back(faces[corner / 3][corner % 3]);
    mesh.indices[corner] = static_cast<std::uint32_t>(mesh.vertices.size() - 1);
  }
  return mesh;
}

using DirectedEdge = std::array<std::uint32_t, 2>;

/// Those that no edge in the other direction cancels.
std::vector<DirectedEdge> rim_edges(std::span<const std::uint32_t> indices) {
  // The lower vertex, the higher, and a bit for the direction.
  std::vector<std::uint64_t> keys;
  keys.reserve(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::uint64_t from = indices[i];
    const std::uint64_t to = indices[i - i % 3 + (i + 1) % 3];
    if (from != to) keys.push_back(from < to ? from << 32 | to << 1 : to << 32 | from << 1 | 1);
  }
  std::ranges::sort(keys);
  std::vector<DirectedEdge> rim;
  for (std::size_t i = 0; i < keys.size();) {
    const std::uint64_t edge = keys[i] >> 1;
    int upward = 0;
    for (; i < keys.size() && keys[i] >> 1 == edge; ++i) upward += (keys[i] & 1) == 0 ? 1 : -1;
    const auto low = static_cast<std::uint32_t>(edge >> 31);
    const auto high = static_cast<std::uint32_t>(edge & 0x7fffffff);
    for (; upward > 0; --upward) rim.push_back({low, high});
    for (; upward < 0; ++upward) rim.push_back({high, low});
  }
  return rim;
}

void cap_holes(const JoinedCorners& mesh, std::span<const std::size_t> piece_of_vertex,
               std::span<Piece> pieces) {
  const std::vector<DirectedEdge> rim = rim_edges(mesh.indices);
  DisjointSets holes(mesh.vertices.size());
  for (const auto& [from, to] : rim) holes.join(from, to);
  std::vector<glm::dvec4> sums(mesh.vertices.size(), glm::dvec4(0));
  for (const auto& [from, to] : rim) sums[holes.find(from)] += glm::dvec4(mesh.vertices[from], 1);
  for (const auto& [from, to] : rim) {
    const glm::dvec4& sum = sums[holes.find(from)];
    pieces[piece_of_vertex[from]].caps.push_back(
        {mesh.vertices[to], mesh.vertices[from], DVec3(sum) / sum.w});
  }
}

/// Cooking orders the faces, and differently with each version of meshoptimizer. A shape must not
/// depend on that.
void sort_by_place(std::vector<Face>& faces) {
  const auto coordinates = [](const DVec3& point) { return std::tie(point.x, point.y, point.z); };
  for (Face& face : faces) {
    std::ranges::rotate(face, std::ranges::min_element(face, {}, coordinates));
  }
  std::ranges::sort(faces, [&](const Face& first, const Face& second) {
    return std::ranges::lexicographical_compare(first, second, {}, coordinates, coordinates);
  });
}

void measure_piece(Piece& piece) {
  piece.box = box_of(piece.faces);
  for (const Face& face : piece.faces) {
    piece.area += glm::length(area_vector(face));
    piece.volume += volume_under(face, piece.box.center());
  }
  for (const Face& face : piece.caps) {
    piece.cap_area += glm::length(area_vector(face));
    piece.volume += volume_under(face, piece.box.center());
  }
}

}  // namespace

Box box_of(std::span<const Face> faces) {
  Box box;
  for (const Face& face : faces) {
    for (const DVec3& corner : face) box.include(corner);
  }
  return box;
}

std::vector<Piece> pieces_of(std::span<const Face> faces) {
  const JoinedCorners mesh = join_corners(faces);
  DisjointSets sets(mesh.vertices.size());
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    sets.join(mesh.indices[i], mesh.indices[i - i % 3]);
  }
  std::vector<std::size_t> piece_of_vertex(mesh.vertices.size());
  std::size_t count = 0;
  for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    const std::uint32_t first = sets.find(vertex);
    piece_of_vertex[vertex] = first == vertex ? count++ : piece_of_vertex[first];
  }
  std::vector<Piece> pieces(count);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    pieces[piece_of_vertex[mesh.indices[3 * i]]].faces.push_back(faces[i]);
  }
  cap_holes(mesh, piece_of_vertex, pieces);
  for (Piece& piece : pieces) {
    sort_by_place(piece.faces);
    measure_piece(piece);
  }
  std::ranges::sort(pieces, std::greater(), &Piece::area);
  return pieces;
}

}  // namespace spinney::physics
