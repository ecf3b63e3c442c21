// From a `PolygonMesh` to vertex arrays. Each step takes time in step with the corners, however
// many pieces there are.

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>
#include <tuple>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/load_guard.hpp"
#include "core/parallel.hpp"
#include "core/system/huge_pages.hpp"
#include "geometry/cooked_geometry.hpp"
#include "geometry/fan_normals.hpp"
#include "geometry/triangulate.hpp"

namespace spinney {
namespace {

constexpr std::size_t items_a_task = 8192;

template <class Value>
void keep_marked(std::vector<Value>& values, const std::vector<bool>& marks) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (marks[i]) values[kept++] = values[i];
  }
  values.resize(kept);
}

/// Scanners write NaN where they measured nothing.
void drop_faces_without_place(PolygonMesh& mesh) {
  std::atomic<bool> are_all_placed = true;
  parallel_for_in_chunks(mesh.positions.size(), 4 * items_a_task, [&](std::size_t i) {
    mesh.positions[i] += 0.0;  // Positions are compared by their bits, and this turns -0 into 0.
    if (!is_finite(mesh.positions[i])) are_all_placed.store(false, std::memory_order_relaxed);
  });
  if (are_all_placed) return;
  std::vector<bool> faces;
  std::vector<bool> corners;
  std::vector<std::uint32_t> starts = {0};
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    faces.push_back(std::ranges::all_of(
        mesh.corners_of(face), [&](std::size_t i) { return is_finite(mesh.positions[i]); }));
    corners.insert(corners.end(), mesh.size_of(face), faces.back());
    if (faces.back()) starts.push_back(starts.back() + static_cast<unsigned>(mesh.size_of(face)));
  }
  mesh.face_starts = std::move(starts);
  for (auto* list : {&mesh.objects, &mesh.materials, &mesh.smoothing_groups}) {
    keep_marked(*list, faces);
  }
  for (auto* list : {&mesh.corners, &mesh.normals.indices, &mesh.uvs[0].indices,
                     &mesh.uvs[1].indices, &mesh.colors.indices}) {
    keep_marked(*list, corners);
  }
}

class PieceCutter {
 public:
  explicit PieceCutter(const PolygonMesh& mesh)
      : mesh_(mesh),
        fans_(mesh),
        source_{mesh, fans_},
        vertex_of_(fans_.count() > 0 ? mesh.corners.size() : 0),
        has_attributes_(!mesh.normals.values.empty() || !mesh.uvs[0].values.empty() ||
                        !mesh.colors.values.empty()),
        deforms_(!mesh.morph_targets.empty() || !mesh.influences.empty()),
        is_bare_(mesh.uvs[0].values.empty() && mesh.uvs[1].values.empty() &&
                 mesh.colors.values.empty() && !deforms_) {}

  [[nodiscard]] std::vector<MeshPiece> run() {
    assign_faces();
    runs_.resize((fans_.count() + items_a_task - 1) / items_a_task);
    parallel_for(runs_.size(), [&](std::size_t run) { join_corners(run); });
    add_loose_corners();
    number_vertices();
    if (!mesh_.keeps_origin) choose_origins();
    parallel_for_in_chunks(pieces_.size(), 256, [&](std::size_t piece) { make_room(piece); });
    parallel_for(runs_.size(), [&](std::size_t run) {
      for_each_vertex(run, [&](const Vertex& vertex) { write_vertex(vertex); });
    });
    parallel_for_in_chunks(mesh_.face_count(), items_a_task,
                           [&](std::size_t face) { write_indices(face); });
    return std::move(pieces_);
  }

 private:
  struct Vertex {
    std::uint32_t corner;  ///< The first that has it.
    std::uint32_t piece;
    Vec3 normal{0};
    std::uint32_t number = 0;  ///< In its piece.
  };

  struct Totals {
    std::size_t indices = 0;
    std::uint32_t vertices = 0;
    std::array<bool, 2> has_uvs{};
    bool has_colors = false;
    Box bounds{};
  };

  struct FacePlace {
    std::uint32_t piece;
    std::uint32_t first_index;
  };

  /// An object, a material, a topology, and whether it is one-sided.
  using PieceKey = std::tuple<std::uint32_t, std::uint32_t, Topology, bool>;

  [[nodiscard]] static std::size_t indices_for(std::size_t corners) {
    return corners < 3 ? corners : 3 * (corners - 2);
  }

  [[nodiscard]] PieceKey key_of(std::size_t face) const {
    const Twin twin = source_.twin_of(face);
    return {mesh_.objects.empty() ? 0 : mesh_.objects[face], mesh_.material_of(face),
            static_cast<Topology>(std::min<std::size_t>(mesh_.size_of(face), 3)),
            twin == Twin::other_material || (twin != Twin::none && has_attributes_)};
  }

  void add_piece(const PieceKey& key) {
    claim_memory(piece_bytes * static_cast<double>(1 + mesh_.morph_targets.size()));
    const auto [object, material, topology, is_one_sided] = key;
    pieces_.push_back({object, material, is_one_sided, DVec3(0), {.topology = topology}});
    totals_.emplace_back();
  }

  void assign_faces() {
    if (mesh_.objects.empty() && mesh_.materials.empty() &&
        (source_.twins.empty() || !has_attributes_)) {
      uniform_size_ = common_face_size(mesh_);
    }
    if (uniform_size_ != 0) {
      add_piece(key_of(0));
      totals_[0].indices = mesh_.face_count() * indices_for(uniform_size_);
      return;
    }
    std::map<PieceKey, std::uint32_t> numbers;
    auto current = numbers.end();
    resize_large(faces_, mesh_.face_count());
    for (std::size_t face = 0; face < mesh_.face_count(); ++face) {
      if (mesh_.size_of(face) == 0) continue;
      const PieceKey key = key_of(face);
      if (current == numbers.end() || current->first != key) {
        current = numbers.emplace(key, numbers.size()).first;
      }
      if (current->second == pieces_.size()) add_piece(key);
      std::size_t& indices = totals_[current->second].indices;
      faces_[face] = {current->second, static_cast<std::uint32_t>(indices)};
      indices += indices_for(mesh_.size_of(face));
    }
  }

  [[nodiscard]] FacePlace place_of(std::size_t face) const {
    if (uniform_size_ == 0) return faces_[face];
    return {0, static_cast<std::uint32_t>(face * indices_for(uniform_size_))};
  }

  [[nodiscard]] bool are_alike(const Vertex& first, const Vertex& second) const {
    if (first.piece != second.piece || first.normal != second.normal) return false;
    if (is_bare_) return true;
    const std::uint32_t first_position = mesh_.corners[first.corner];
    const std::uint32_t second_position = mesh_.corners[second.corner];
    const auto agree = [&](const auto& attribute) {
      const auto* one = attribute.at(first.corner, first_position);
      const auto* other = attribute.at(second.corner, second_position);
      return one == other || (one != nullptr && other != nullptr && *one == *other);
    };
    return (first_position == second_position || !deforms_) && agree(mesh_.uvs[0]) &&
           agree(mesh_.uvs[1]) && agree(mesh_.colors);
  }

  void join_corners(std::size_t run) {
    // So that a large fan takes linear time. A match that is missed costs only memory.
    constexpr std::size_t longest_search = 32;
    std::vector<Vertex>& vertices = runs_[run];
    FanNormals fan_normals(source_);
    const std::size_t end = std::min(fans_.count(), (run + 1) * items_a_task);
    for (std::size_t place = run * items_a_task; place < end; ++place) {
      const Fans::Fan fan = fans_[place];
      if (fan.empty()) continue;
      if (vertices.empty()) vertices.reserve((end - place) * 9 / 8);
      std::size_t first = vertices.size();
      const std::optional<Vec3> shared = fan_normals.shared_by(fan);
      if (shared && is_bare_ && pieces_.size() == 1) {
        vertices.push_back({fan[0], 0, *shared});
        for (const std::uint32_t at : fan) vertex_of_[at] = static_cast<std::uint32_t>(first);
        continue;
      }
      const std::span normals = shared ? std::span<const Vec3>() : fan_normals.of(fan);
      for (std::size_t i = 0; i < fan.size(); ++i) {
        const Vertex vertex = {fan[i], place_of(fans_.face_of(fan[i])).piece,
                               shared ? *shared : normals[i]};
        if (vertices.size() - first > longest_search) ++first;
        std::size_t match = first;
        while (match < vertices.size() && !are_alike(vertices[match], vertex)) ++match;
        if (match == vertices.size()) vertices.push_back(vertex);
        vertex_of_[vertex.corner] = static_cast<std::uint32_t>(match);
      }
    }
  }

  /// Each corner of a point or a line has a vertex to itself, in the order of the indices.
  void add_loose_corners() {
    if (are_all_loose()) runs_.resize((mesh_.corners.size() + items_a_task - 1) / items_a_task);
    if (uniform_size_ != 0) return;
    std::vector<Vertex>& vertices = runs_.emplace_back();
    if (fans_.count() == 0) vertices.reserve(mesh_.corners.size());
    for (std::size_t face = 0; face < mesh_.face_count(); ++face) {
      if (mesh_.size_of(face) >= 3) continue;
      for (std::uint32_t at = mesh_.face_starts[face]; at < mesh_.face_starts[face + 1]; ++at) {
        vertices.push_back({at, faces_[face].piece});
      }
    }
  }

  /// As in a cloud. Its runs stay empty, since each corner is the vertex of the same number.
  [[nodiscard]] bool are_all_loose() const { return uniform_size_ == 1 || uniform_size_ == 2; }

  template <class Visit>
  void for_each_vertex(std::size_t run, const Visit& visit) const {
    for (const Vertex& vertex : runs_[run]) visit(vertex);
    if (!are_all_loose()) return;
    const std::size_t end = std::min(mesh_.corners.size(), (run + 1) * items_a_task);
    for (auto at = static_cast<std::uint32_t>(run * items_a_task); at < end; ++at) {
      visit(Vertex{.corner = at, .piece = 0, .number = at});
    }
  }

  void count_in(Totals& totals, const Vertex& vertex) const {
    const std::uint32_t position = mesh_.corners[vertex.corner];
    ++totals.vertices;
    if (!is_bare_) {
      totals.has_uvs[0] |= mesh_.uvs[0].at(vertex.corner, position) != nullptr;
      totals.has_uvs[1] |= mesh_.uvs[1].at(vertex.corner, position) != nullptr;
      totals.has_colors |= mesh_.colors.at(vertex.corner, position) != nullptr;
    }
    // Some scanners write zeros where they measured nothing.
    if (mesh_.positions[position] != DVec3(0)) totals.bounds.include(mesh_.positions[position]);
  }

  static void merge(Box& box, const Box& other) {
    box = {glm::min(box.min, other.min), glm::max(box.max, other.max)};
  }

  void number_vertices() {
    if (pieces_.size() == 1) return number_vertices_of_one_piece();
    for (std::vector<Vertex>& run : runs_) {
      for (Vertex& vertex : run) {
        vertex.number = totals_[vertex.piece].vertices;
        count_in(totals_[vertex.piece], vertex);
      }
    }
  }

  /// Here each run knows its first number, so threads can share them.
  void number_vertices_of_one_piece() {
    std::vector<Totals> of_runs(runs_.size());
    for (std::size_t run = 1; run < runs_.size(); ++run) {
      const std::size_t before = are_all_loose() ? items_a_task : runs_[run - 1].size();
      of_runs[run].vertices = of_runs[run - 1].vertices + static_cast<std::uint32_t>(before);
    }
    parallel_for(runs_.size(), [&](std::size_t run) {
      Totals own = of_runs[run];
      std::uint32_t next = own.vertices;
      for (Vertex& vertex : runs_[run]) vertex.number = next++;
      for_each_vertex(run, [&](const Vertex& vertex) { count_in(own, vertex); });
      of_runs[run] = own;
    });
    Totals& all = totals_[0];
    for (const Totals& own : of_runs) {
      all.vertices = own.vertices;
      all.has_uvs = {all.has_uvs[0] || own.has_uvs[0], all.has_uvs[1] || own.has_uvs[1]};
      all.has_colors |= own.has_colors;
      merge(all.bounds, own.bounds);
    }
  }

  void choose_origins() {
    std::vector<Box> bounds(mesh_.objects.empty() ? 1 : std::ranges::max(mesh_.objects) + 1);
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      merge(bounds[pieces_[i].object], totals_[i].bounds);
    }
    for (MeshPiece& piece : pieces_) piece.origin = origin_for(bounds[piece.object]);
  }

  void make_room(std::size_t piece) {
    const Totals& totals = totals_[piece];
    GeometryData& data = pieces_[piece].data;
    const auto resize_if = [&](bool is_wanted, auto& array) {
      if (!is_wanted) return;
      array.reserve(totals.vertices + CookedGeometry::readable_after_end);  // Or cooking copies it.
      ask_for_huge_pages(array.data(), totals.vertices * sizeof array[0]);
      array.resize(totals.vertices);
    };
    resize_large(data.indices, totals.indices);
    resize_if(true, data.positions);
    resize_if(data.topology == Topology::triangles, data.normals);
    resize_if(totals.has_uvs[0], data.uvs);
    resize_if(totals.has_uvs[1], data.second_uvs);
    resize_if(totals.has_colors, data.colors);
    resize_if(!mesh_.influences.empty(), data.influences);
    resize_if(!mesh_.more_influences.empty(), data.more_influences);
    claim_memory(static_cast<double>(2 * sizeof(Vec3) * mesh_.morph_targets.size()) *
                 totals.vertices);
    for (const MorphTarget& target : mesh_.morph_targets) {
      MorphTarget& own = data.morph_targets.emplace_back(MorphTarget{target.name});
      resize_if(!target.positions.empty(), own.positions);
      resize_if(!target.normals.empty() && !data.normals.empty(), own.normals);
    }
  }

  void write_vertex(const Vertex& vertex) {
    MeshPiece& piece = pieces_[vertex.piece];
    GeometryData& data = piece.data;
    const std::uint32_t position = mesh_.corners[vertex.corner];
    data.positions[vertex.number] = mesh_.positions[position] - piece.origin;
    if (!data.normals.empty()) data.normals[vertex.number] = vertex.normal;
    for (std::size_t set = 0; set < 2; ++set) {
      std::vector<Vec2>& uvs = set == 0 ? data.uvs : data.second_uvs;
      const Vec2* uv = mesh_.uvs[set].at(vertex.corner, position);
      if (!uvs.empty()) uvs[vertex.number] = uv != nullptr ? Vec2(uv->x, 1 - uv->y) : Vec2(0, 1);
    }
    if (!data.colors.empty()) {
      const Vec3* color = mesh_.colors.at(vertex.corner, position);
      data.colors[vertex.number] = Vec4(color != nullptr ? *color : Vec3(1), 1);
    }
    const auto copy = [&](const auto& from, auto& to) {
      if (!to.empty()) to[vertex.number] = from[position];
    };
    copy(mesh_.influences, data.influences);
    copy(mesh_.more_influences, data.more_influences);
    for (std::size_t i = 0; i < data.morph_targets.size(); ++i) {
      copy(mesh_.morph_targets[i].positions, data.morph_targets[i].positions);
      copy(mesh_.morph_targets[i].normals, data.morph_targets[i].normals);
    }
  }

  void write_indices(std::size_t face) {
    const std::size_t size = mesh_.size_of(face);
    if (size == 0) return;
    const auto [piece, first_index] = place_of(face);
    const std::span indices =
        std::span(pieces_[piece].data.indices).subspan(first_index, indices_for(size));
    if (size <= 3) {
      std::iota(indices.begin(), indices.end(), size < 3 ? first_index : 0);
      if (size < 3) return;
    } else {
      triangulate(mesh_.positions, mesh_.corners_of(face), indices);
    }
    for (std::uint32_t& index : indices) {
      const std::size_t corner = mesh_.face_starts[face] + index;
      index = runs_[fans_.place_of(corner) / items_a_task][vertex_of_[corner]].number;
    }
  }

  static constexpr double piece_bytes = 2048;  ///< What the smallest geometry takes when cooked.

  const PolygonMesh& mesh_;
  Fans fans_;
  FanNormals::Source source_;
  ZeroedVector<std::uint32_t> vertex_of_;  ///< For each corner in a fan, into its run.
  bool has_attributes_;
  bool deforms_;
  bool is_bare_;  ///< Only a piece or a normal can tell two corners of a fan apart.
  /// The corners of each face, if all are alike and so in one piece. Then `faces_` is not needed.
  std::uint32_t uniform_size_ = 0;
  std::vector<FacePlace> faces_;
  std::vector<std::vector<Vertex>> runs_;  ///< Those of each run of fans, and then the loose ones.
  std::vector<MeshPiece> pieces_;
  std::vector<Totals> totals_;
};

}  // namespace

std::vector<MeshPiece> to_pieces(PolygonMesh mesh) {
  constexpr double bytes_a_corner = 48;  // At most, with a vertex to itself.
  if (mesh.corners.size() > limits::elements) {
    fail(ErrorKind::limit, "{} corners in one mesh are more than the limit of {}",
         mesh.corners.size(), limits::elements);
  }
  check_memory(static_cast<double>(mesh.corners.size()) * bytes_a_corner);
  drop_faces_without_place(mesh);
  return PieceCutter(mesh).run();
}

}  // namespace spinney
