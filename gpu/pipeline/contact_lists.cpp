#include "gpu/pipeline/contact_lists.h"

#include <algorithm>
#include <numeric>

#include "engine/base/parallel.h"
#include "engine/state.h"

namespace jostle::gpu {

void orderByPair(std::span<const Contact> contacts, std::vector<int>& order) {
    order.resize(contacts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int i) { return std::pair(bodiesOf(contacts[i]), i); });
}

void sortContacts(std::span<const Contact> contacts, std::span<const Resistance> resistances, std::vector<int>& order,
                  std::vector<Contact>& sortedContacts, std::vector<Resistance>& sortedResistances) {
    orderByPair(contacts, order);
    sortedContacts.clear();
    sortedResistances.clear();
    for (const int i : order) {
        const bool first = sortedContacts.empty() || bodiesOf(sortedContacts.back()) != bodiesOf(contacts[i]);
        if (first && !resistances.empty() && (resistances[i].rolling > 0 || resistances[i].spinning > 0)) {
            sortedResistances.emplace_back(resistances[i]).firstContact = sizeOf(sortedContacts);
        }
        sortedContacts.push_back(contacts[i]);
    }
}

void spreadResistances(std::span<const Contact> contacts, std::span<const Resistance> resistances,
                       std::vector<Resistance>& out) {
    out.assign(contacts.size(), {});
    int first = 0;
    for (const Resistance& resistance : resistances) {
        while (first < sizeOf(contacts) && bodiesOf(contacts[first]) < bodiesOf(resistance)) ++first;
        if (first == sizeOf(contacts) || bodiesOf(contacts[first]) != bodiesOf(resistance)) continue;
        out[first] = resistance;
        out[first].firstContact = first;
    }
}

}  // namespace jostle::gpu
