load(File.csv(folder + "/authors.csv")).asVertices { label "Author"; key "id" }
load(File.csv(folder + "/papers.csv")).asVertices { label "Paper"; key "id" }
load(File.csv(folder + "/wrote.csv")).asEdges {
    label "WROTE"
    outV "author_id", { label "Author"; key "id" }
    inV "paper_id", { label "Paper"; key "id" }
}
